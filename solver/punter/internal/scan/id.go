package scan

import "strconv"

// AppendID writes a site id as logs hold it: in quotes if JavaScript would round it.
func AppendID(dst []byte, id int64) []byte {
	const exact = 1<<53 - 1
	if -exact <= id && id <= exact {
		return strconv.AppendInt(dst, id, 10)
	}
	return append(strconv.AppendInt(append(dst, '"'), id, 10), '"')
}
