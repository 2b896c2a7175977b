package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Note is a hand-written kind in a package of generated ones.
// +kubebuilder:object:root=true
type Note struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Lines             []string `json:"lines"`
	Count             int      `json:"count,omitempty"`
}

// +kubebuilder:object:root=true
type NoteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Note `json:"items"`
}
