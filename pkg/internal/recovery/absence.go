package recovery

// Absence is what is known when a read does not find the recorded object.
type Absence struct {
	StateOnly bool
	// Settling is set while the object is so new that the cloud may not show it yet.
	Settling bool
	// SameAccount is set if the object was last seen under this provider configuration.
	SameAccount bool
	// Seen is set if a read has found the object since it was created.
	Seen     bool
	Deleting bool
	// SaidGone is a person's answer that the object is gone.
	SaidGone bool
}

// Verdict is what to make of an absence.
type Verdict int

// The verdicts.
const (
	AskIfGone Verdict = iota
	WaitToAppear
	// DeleteAnyway is for a new object that is to be deleted, which is the quicker way to be sure.
	DeleteAnyway
	Gone
	GoneAsAnswered
)

// Verdict says whether the read can be believed.
func (a Absence) Verdict() Verdict {
	switch {
	case a.StateOnly:
		return Gone
	case a.Settling && a.Deleting && a.Seen && a.SameAccount:
		return DeleteAnyway
	case a.Settling:
		return WaitToAppear
	case a.SameAccount:
		return Gone
	case a.SaidGone:
		return GoneAsAnswered
	default:
		return AskIfGone
	}
}
