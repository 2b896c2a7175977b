package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// stored is the current values of some keys. etcd's file also has their history, its index and free pages.
type stored struct{ keys, bytes int }

// etcdRange is a request to etcd's JSON gateway, and etcdPage is its answer.
type etcdRange struct {
	Key       []byte `json:"key"`
	End       []byte `json:"range_end"`
	Limit     int    `json:"limit"`
	CountOnly bool   `json:"count_only"`
}

type etcdPage struct {
	KVs   []struct{ Key, Value []byte }
	More  bool
	Count int `json:",string"`
}

// under is the keys in a folder. The character after a slash is 0.
func under(folder string) etcdRange {
	return etcdRange{Key: []byte(folder + "/"), End: []byte(folder + "0")}
}

func (c *cluster) readEtcd(ctx context.Context, keys etcdRange) (page etcdPage, err error) {
	body, err := json.Marshal(keys)
	if err != nil {
		return page, err
	}
	reply, err := request(ctx, http.DefaultClient, c.EtcdURL()+"/v3/kv/range", body)
	if err != nil {
		return page, fmt.Errorf("reading etcd: %w", err)
	}
	defer reply.Close()
	if err := json.NewDecoder(reply).Decode(&page); err != nil {
		return page, fmt.Errorf("decoding etcd's answer: %w", err)
	}
	return page, nil
}

func (c *cluster) countKeys(ctx context.Context, folder string) (int, error) {
	keys := under(folder)
	keys.CountOnly = true
	page, err := c.readEtcd(ctx, keys)
	return page.Count, err
}

// contents sums up all of etcd by classOf.
func (c *cluster) contents(ctx context.Context) (map[string]stored, error) {
	all, keys := map[string]stored{}, under("/registry")
	for keys.Limit = 1000; ; {
		page, err := c.readEtcd(ctx, keys)
		for _, kv := range page.KVs {
			class := classOf(string(kv.Key), kv.Value)
			all[class] = stored{all[class].keys + 1, all[class].bytes + len(kv.Key) + len(kv.Value)}
			keys.Key = append(bytes.Clone(kv.Key), 0)
		}
		if err != nil || !page.More {
			return all, err
		}
	}
}

// classOf is the plural in a key such as /registry/leases/default/a or /registry/example.org/buckets/default/a. Records are apart from other Secrets.
func classOf(key string, value []byte) string {
	parts := strings.Split(strings.TrimPrefix(key, "/registry/"), "/")
	switch {
	case parts[0] == "secrets" && bytes.Contains(value, []byte("planewright.io/record")):
		return "records"
	case strings.Contains(parts[0], ".") && len(parts) > 1:
		return parts[1]
	default:
		return parts[0]
	}
}
