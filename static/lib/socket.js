// A websocket that reconnects by itself.

/** The close code of a stream that has nothing more to say. */
export const FINISHED = 1000;

/**
 * @typedef {object} SocketHandlers
 * @property {() => string} path Asked again for each connection, so that it can resume.
 * @property {(text: string) => void} message
 * @property {(connected: boolean) => void} [status]
 * @property {(code: number) => boolean} [closed] Returns whether to reconnect. By default it does unless FINISHED.
 */

/**
 * @param {SocketHandlers} handlers
 */
export function keepConnected(handlers) {
  let failures = 0;
  const connect = () => {
    const socket = new WebSocket(new URL(handlers.path(), location.href).href.replace(/^http/, "ws"));
    socket.onopen = () => {
      failures = 0;
      handlers.status?.(true);
    };
    socket.onmessage = (event) => handlers.message(event.data);
    socket.onclose = ({ code }) => {
      if (!(handlers.closed?.(code) ?? code !== FINISHED)) return;
      handlers.status?.(false);
      // The jitter keeps a crowd of viewers from returning in the same instant.
      setTimeout(connect, Math.min(4000, 200 * 2 ** failures++) * (0.5 + Math.random()));
    };
  };
  connect();
}
