package web

import (
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"towpath/solver"
	"towpath/solver/input"
)

// formOptions reads a request's query and form by the rules of a run's options.
func formOptions(c echo.Context) solver.Request {
	values, _ := c.FormParams() // A damaged form leaves its fields missing, which each reader reports.
	return solver.Request{Options: values}
}

// formInt reads a number from 0 to high.
func formInt(c echo.Context, name string, fallback, high int) (int, error) {
	return formOptions(c).Int(name, fallback, 0, high)
}

func formText(c echo.Context, name string, longest int) (string, error) {
	text := strings.ToValidUTF8(formOptions(c).Option(name), "\ufffd")
	if utf8.RuneCountInString(text) > longest {
		return "", input.Errorf(0, "%s is longer than the limit of %d characters", name, longest)
	}
	return text, nil
}
