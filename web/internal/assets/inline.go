package assets

import (
	"encoding/base64"
	"strings"
)

// InlinePlayer returns the script and the stylesheet of a one-file replay, with
// the font inside and the vendored files' licences on top.
func InlinePlayer(problem string) (script, style string, err error) {
	code, err := bundled(PlayerScript(problem))
	if err != nil {
		return "", "", err
	}
	sheet, err := bundled(PlayerStyle)
	font := "data:font/woff2;base64," + base64.StdEncoding.EncodeToString(files()["vendor/inter.woff2"].content)
	licences := "/*\n" + strings.NewReplacer("*/", "* /", "\r", "").Replace(string(files()["vendor/LICENSES.txt"].content)) + "*/\n"
	return string(code.content), licences + strings.Replace(string(sheet.content), "/static/vendor/inter.woff2", font, 1), err
}
