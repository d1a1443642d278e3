// Package static embeds the stylesheets and scripts that the pages load.
package static

import "embed"

// Files holds everything served under /static/.
//
//go:embed icon.svg css lib pages player views vendor/*.js vendor/*.css vendor/*.woff2 vendor/LICENSES.txt
var Files embed.FS
