package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"towpath/logs/store"
	"towpath/solver/input"
)

// dataFlags say where a command that stores things puts them.
type dataFlags struct {
	Data   string `help:"The data folder." default:"./towpath-data" placeholder:"DIR"`
	Server string `help:"Go through the dashboard at this address, when it holds the data folder." placeholder:"URL"`
	Token  string `help:"The dashboard's token." env:"TOWPATH_TOKEN" placeholder:"T"`
}

// openData opens a data folder for a command that could go through a dashboard instead.
func openData(dir string) (*store.Store, error) {
	data, err := store.Open(dir)
	if errors.Is(err, store.ErrLocked) {
		return nil, fmt.Errorf("%w; if that is a dashboard, go through it with --server URL", err)
	}
	return data, err
}

// remote is a client of a dashboard's JSON API.
type remote struct {
	base  string
	token string
}

// remote returns the dashboard that --server names, or nil without that flag.
func (f dataFlags) remote() (*remote, error) {
	if f.Server == "" {
		return nil, nil
	}
	address := f.Server
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, input.Errorf(0, "--server must be a dashboard's address, such as http://127.0.0.1:8080, not %q", f.Server)
	}
	client := &remote{base: parsed.Scheme + "://" + parsed.Host + strings.TrimRight(parsed.EscapedPath(), "/"), token: f.Token}
	if client.token == "" {
		// People paste the sign-in link.
		client.token = parsed.Query().Get("token")
	}
	return client, nil
}

// url makes a route, or an address that the API gave, absolute.
func (r *remote) url(route string) string {
	if strings.HasPrefix(route, "/") {
		return r.base + route
	}
	return route
}

// get decodes the answer to a GET into answer, or copies it there if that is an io.Writer.
func (r *remote) get(ctx context.Context, route string, answer any) error {
	return r.do(ctx, http.MethodGet, route, "", nil, answer)
}

// send makes a request with a JSON body. Body and answer may be nil.
func (r *remote) send(ctx context.Context, method, route string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return r.do(ctx, method, route, "application/json", bytes.NewReader(encoded), answer)
}

// upload is one file of a form.
type upload struct {
	field, name string
	content     []byte
}

// postForm posts a multipart form, with its fields before its files.
func (r *remote) postForm(ctx context.Context, route string, fields url.Values, files []upload, answer any) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer cannot fail.
	for name, values := range fields {
		for _, value := range values {
			_ = form.WriteField(name, value)
		}
	}
	for _, file := range files {
		part, _ := form.CreateFormFile(file.field, file.name)
		_, _ = part.Write(file.content)
	}
	_ = form.Close()
	return r.do(ctx, http.MethodPost, route, form.FormDataContentType(), &body, answer)
}

func (r *remote) do(ctx context.Context, method, route, contentType string, body io.Reader, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, r.url(route), body)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	// A redirect would turn a POST into a GET, and seem to succeed.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%w at %s: %w", errUnreachable, r.base, urlErr.Err)
	}
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusMultipleChoices {
		return r.refusal(response)
	}
	if answer == nil {
		return nil
	}
	if dst, ok := answer.(io.Writer); ok {
		_, err := io.Copy(dst, response.Body)
		return err
	}
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return fmt.Errorf("%s did not answer as a Towpath dashboard does: %w", r.base, err)
	}
	return nil
}

var errUnreachable = errors.New("cannot reach a dashboard")

// refusal explains an answer that is not a success. What the user can mend is an input error.
func (r *remote) refusal(response *http.Response) error {
	var answer struct{ Error string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&answer) // Anything else leaves Error empty.
	switch status := response.StatusCode; {
	case status < http.StatusBadRequest:
		return input.Errorf(0, "%s redirects to %s; give that address to --server", r.base, response.Header.Get("Location"))
	case status == http.StatusUnauthorized && r.token == "":
		return input.Errorf(0, "the dashboard at %s needs its token; give it with --token", r.base)
	case status == http.StatusUnauthorized:
		return input.Errorf(0, "the dashboard at %s refused the token", r.base)
	case answer.Error == "":
		return fmt.Errorf("%s answered %q; is it a Towpath dashboard?", r.base, response.Status)
	case status < http.StatusInternalServerError && status != http.StatusTooManyRequests:
		return input.Errorf(0, "%s", answer.Error)
	default:
		return fmt.Errorf("the dashboard failed: %s", answer.Error)
	}
}
