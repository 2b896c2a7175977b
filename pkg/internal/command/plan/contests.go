package plan

import (
	"fmt"
	"slices"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/ownership"
)

// settleContests is for what no forecast of one resource can see: two that want the same object or name, and one that frees a name for another.
func settleContests(items []*item) {
	freed, creators, adopters := map[string][]ownership.Object{}, map[string]*item{}, map[string][]*item{}
	for _, it := range items {
		if object := it.forecast.Holder.Object; it.change.Action == forecast.Delete && it.change.Held == "" {
			freed[object.Key] = append(freed[object.Key], object)
		}
	}
	for _, it := range items {
		f, c := &it.forecast, &it.change
		if slices.ContainsFunc(freed[f.InTheWay.Key], f.InTheWay.Is) {
			c.Held, c.Notes = "", append(c.Notes, "It is created once the external resource that has its name is deleted.")
		}
		if c.Action == forecast.Adopt && slices.ContainsFunc(freed[f.Holder.Key], f.Holder.Is) {
			f.Errors = append(f.Errors, "pruning deletes the external resource that it names. To rename a managed resource, first set the old one's managementPolicies to [Observe]")
		}
		if c.Held != "" || len(f.Errors) > 0 {
			continue
		}
		if first := creators[f.NewName]; first != nil {
			c.Held = fmt.Sprintf("%s creates an external resource of the same name, and only one of the two can", first)
		} else if f.NewName != "" {
			creators[f.NewName] = it
		}
		if key := f.Holder.Key; f.Acquires && key != "" {
			if i := slices.IndexFunc(adopters[key], func(first *item) bool { return it.contends(first) }); i >= 0 {
				c.Held = fmt.Sprintf("%s adopts the same external resource, and only one of the two can", adopters[key][i])
			} else {
				adopters[key] = append(adopters[key], it)
			}
		}
	}
}

// contends reports whether one of two adoptions would be refused. Either may come second.
func (it *item) contends(other *item) bool {
	a, b := it.forecast.Holder, other.forecast.Holder
	likeness := ownership.Compare(a, b)
	isExcused := likeness == ownership.Alike && annotation.Yes(it.object, annotation.OtherAccount) && annotation.Yes(other.object, annotation.OtherAccount)
	return likeness != ownership.Different && !isExcused && len(ownership.Differences(a.Arguments, b.Arguments)) == 0
}
