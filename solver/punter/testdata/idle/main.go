// Idle is a punter that always passes, so that a benchmark times the referee.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
)

func main() {
	send(`{"me":"idle"}`)
	// Reading by length lets it play on the official server too, which keeps stdin open.
	for stdin := bufio.NewReader(os.Stdin); ; {
		var length int
		if _, err := fmt.Fscanf(stdin, "%d:", &length); err != nil {
			return
		}
		message := make([]byte, length)
		_, _ = io.ReadFull(stdin, message)
		if bytes.Contains(message, []byte(`"map"`)) {
			send(`{"ready":0,"state":0}`)
		} else if bytes.Contains(message, []byte(`"move"`)) {
			send(`{"pass":{"punter":0},"state":0}`)
		}
		if os.Getenv("TOWPATH_PERSISTENT") != "1" && !bytes.Contains(message, []byte(`"you"`)) {
			return
		}
	}
}

func send(payload string) { fmt.Printf("%d:%s", len(payload), payload) }
