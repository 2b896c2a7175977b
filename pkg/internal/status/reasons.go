package status

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// The conditions beside Ready and Synced. Each appears when it first has something to say.
const (
	PendingChange xpv2.ConditionType = "PendingChange"
	PossibleLeaks xpv2.ConditionType = "PossibleLeaks"
	StaleName     xpv2.ConditionType = "StaleExternalName"
	UnusedFields  xpv2.ConditionType = "UnusedFields"
	ValuesOmitted xpv2.ConditionType = "ValuesOmitted"
)

// Why a change is pending.
const (
	Applying           xpv2.ConditionReason = "Applying"
	PlanOnly           xpv2.ConditionReason = "PlanOnly"
	NotAllowed         xpv2.ConditionReason = "NotAllowedByPolicy"
	ReplacementRefused xpv2.ConditionReason = "ReplacementRefused"
	HeldAfterTakeover  xpv2.ConditionReason = "HeldAfterTakeover"
	UpdateLoop         xpv2.ConditionReason = "UpdateLoop"
	IgnoredByProvider  xpv2.ConditionReason = "IgnoredByProvider"
	// WaitingForReferrers holds a delete, of a resource's object or of the one that it has replaced.
	WaitingForReferrers xpv2.ConditionReason = "WaitingForReferrers"
)

// Reason is that of an event.
type Reason string

// The reasons of problems, which are those that Crossplane's reconciler uses.
const (
	CannotConnect Reason = "CannotConnectToProvider"
	CannotObserve Reason = "CannotObserveExternalResource"
	CannotCreate  Reason = "CannotCreateExternalResource"
	CannotUpdate  Reason = "CannotUpdateExternalResource"
	CannotDelete  Reason = "CannotDeleteExternalResource"
	CannotPublish Reason = "CannotPublishConnectionDetails"
)

// The reasons of other events.
const (
	Adopted         Reason = "AdoptedExternalResource"
	Recovered       Reason = "RecoveredExternalResource"
	Left            Reason = "ExternalResourceLeft"
	ProviderWarning Reason = "ProviderWarning"
	HiddenSeed      Reason = "InitProviderHidden"
	IgnoredField    Reason = "FieldNotUsed"
	RecordSetAside  Reason = "RecordSetAside"
	HookFailed      Reason = "HookFailed"
	PossibleLeak    Reason = "PossibleLeak"
)
