package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
)

// An exchange holds the bodies of one call. Google's Go types drop zeros and unknown
// fields in both directions, and several checks are about just those.
type exchange struct{ request, reply []byte }

type exchangeKey struct{}

// withExchange returns a context whose call sends a body, unless that is nil, and keeps the reply.
func withExchange(ctx context.Context, body []byte) (context.Context, *exchange) {
	x := &exchange{request: body}
	return context.WithValue(ctx, exchangeKey{}, x), x
}

// verbatim is the transport that serves an exchange.
type verbatim struct{}

func (verbatim) RoundTrip(r *http.Request) (*http.Response, error) {
	x, ok := r.Context().Value(exchangeKey{}).(*exchange)
	if !ok {
		return http.DefaultTransport.RoundTrip(r)
	}
	if x.request != nil {
		r = r.Clone(r.Context())
		r.Body, r.ContentLength, r.GetBody = io.NopCloser(bytes.NewReader(x.request)), int64(len(x.request)), nil
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer func(body io.Closer) { _ = body.Close() }(response.Body)
	if x.reply, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(x.reply))
	return response, nil
}
