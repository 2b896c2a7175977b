package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Client calls a cloud's API, as the provider does.
type Client struct {
	Endpoint string
	Token    string
}

// Account is the account that the token logs in to.
func (c Client) Account() string {
	name, _, _ := strings.Cut(c.Token, ":")
	return name
}

// Do makes one call. When a fault says so, it panics or hangs.
func (c Client) Do(ctx context.Context, op Op, typ, id string, fields Fields) (Reply, error) {
	body, err := json.Marshal(Call{Op: op, Token: c.Token, Type: typ, ID: id, Fields: fields})
	if err != nil {
		return Reply{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint+"/call", bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	var reply wireReply
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return Reply{}, fmt.Errorf("read the reply (%s): %w", response.Status, err)
	}
	switch {
	case reply.Panic:
		panic("the sandbox provider was told to panic")
	case reply.Hang != "":
		if hung, err := http.Get(c.Endpoint + reply.Hang); err == nil {
			hung.Body.Close()
		}
		return Reply{}, errors.New("the sandbox provider was told to hang")
	case reply.Error != "":
		return reply.Reply, errors.New(reply.Error)
	}
	return reply.Reply, nil
}
