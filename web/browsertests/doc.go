// Package browsertests drives the dashboard in headless Chromium. It holds only tests.
package browsertests
