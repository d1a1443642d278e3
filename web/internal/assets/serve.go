// Package assets serves the embedded files, alone or in bundles.
package assets

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"image/color"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/labstack/echo/v4"

	"towpath/static"
)

// The system's own table is not asked, because on Windows it can call JavaScript plain text.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
	".woff2": "font/woff2", ".txt": "text/plain; charset=utf-8",
}

type file struct {
	content []byte
	tag     string
	gzipped func() []byte
}

func newFile(content []byte) file {
	sum := sha256.Sum256(content)
	return file{content, `W/"` + hex.EncodeToString(sum[:10]) + `"`, sync.OnceValue(func() []byte { return compress(content) })}
}

var files = sync.OnceValue(func() map[string]file {
	all := map[string]file{}
	_ = fs.WalkDir(static.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := static.Files.ReadFile(name); err == nil {
			all[name] = newFile(content)
		}
		return nil
	})
	return all
})

func compress(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(content) // A buffer takes every write.
	_ = writer.Close()
	return packed.Bytes()
}

// Has reports whether there is such a file.
func Has(name string) bool {
	_, ok := files()[name]
	return ok
}

// Serve answers with a file, or with Not Modified if the browser has it already.
func Serve(w http.ResponseWriter, request *http.Request, name string) error {
	found, ok := files()[name]
	if module, isBundle := strings.CutPrefix(name, bundleFolder); isBundle && Has(module) && loaders[path.Ext(module)] != api.LoaderNone {
		var err error
		if found, err = bundled(name); err != nil {
			return err
		}
	} else if !ok {
		return echo.ErrNotFound
	}
	w.Header().Set(echo.HeaderContentType, contentTypes[path.Ext(name)])
	w.Header().Set("ETag", found.tag)
	w.Header().Set(echo.HeaderVary, echo.HeaderAcceptEncoding)
	content := found.content
	if path.Ext(name) != ".woff2" && strings.Contains(request.Header.Get(echo.HeaderAcceptEncoding), "gzip") {
		w.Header().Set(echo.HeaderContentEncoding, "gzip")
		content = found.gzipped()
	}
	http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(content))
	return nil
}

// Colour returns a token of tokens.css, which gives each first for light and then for dark.
func Colour(token string, dark bool) color.Color {
	sheet, key := files()["css/tokens.css"].content, []byte("--"+token+": #")
	at := bytes.Index(sheet, key)
	if dark {
		at = bytes.LastIndex(sheet, key)
	}
	var rgb [3]byte
	if at >= 0 {
		_, _ = hex.Decode(rgb[:], sheet[at+len(key):][:6])
	}
	return color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}
}
