package origin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

type object = map[string]any

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) { reply(w, object{"providers.v1": "/v1/providers/"}) })
	for pattern, answer := range map[string]func(*http.Request, []*Release) object{
		"/v1/providers/" + Namespace + "/{name}/versions":                       versions,
		"/v1/providers/" + Namespace + "/{name}/{version}/download/{os}/{arch}": s.download,
		"/mirror/{host}/" + Namespace + "/{name}/{file}":                        mirrored,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if s.Token != "" && r.Header.Get("Authorization") != "Bearer "+s.Token {
				w.WriteHeader(http.StatusUnauthorized)
			} else if releases := s.find(r.PathValue("name"), r.PathValue("version")); len(releases) == 0 {
				w.WriteHeader(http.StatusNotFound)
			} else {
				reply(w, answer(r, releases))
			}
		})
	}
	mux.HandleFunc("/files/{name}/{version}/{file}", s.file)
	return mux
}

func reply(w http.ResponseWriter, body object) {
	if body == nil {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may have hung up
}

func (r *Release) fileURL(file string) string {
	return "/files/" + r.Name + "/" + r.Version + "/" + file
}

func versions(_ *http.Request, releases []*Release) object {
	platforms := map[string][]object{}
	for _, r := range releases {
		system, arch, _ := strings.Cut(r.Platform, "_")
		platforms[r.Version] = append(platforms[r.Version], object{"os": system, "arch": arch})
	}
	var all []object
	for version := range platforms {
		all = append(all, object{"version": version, "protocols": []string{"5.0"}, "platforms": platforms[version]})
	}
	return object{"versions": all}
}

func (s *Server) download(request *http.Request, releases []*Release) object {
	keys := []object{}
	if s.Publisher != nil {
		keys = append(keys, object{"key_id": s.Publisher.Fingerprint[len(s.Publisher.Fingerprint)-16:], "ascii_armor": s.Publisher.Key})
	}
	system, arch := request.PathValue("os"), request.PathValue("arch")
	for _, r := range releases {
		if r.Platform == system+"_"+arch {
			return object{
				"protocols": []string{"5.0"}, "os": system, "arch": arch, "filename": r.Filename(), "shasum": r.SHA256, "download_url": r.fileURL(r.Filename()),
				"shasums_url": r.fileURL("SHA256SUMS"), "shasums_signature_url": r.fileURL("SHA256SUMS.sig"), "signing_keys": object{"gpg_public_keys": keys},
			}
		}
	}
	return nil
}

func mirrored(request *http.Request, releases []*Release) object {
	versions, archives := object{}, object{}
	for _, r := range releases {
		if versions[r.Version] = (object{}); r.Version+".json" == request.PathValue("file") {
			archives[r.Platform] = object{"url": "../../../.." + r.fileURL(r.Filename()), "hashes": r.MirrorHashes}
		}
	}
	if request.PathValue("file") == "index.json" {
		return object{"versions": versions}
	} else if len(archives) == 0 {
		return nil
	}
	return object{"archives": archives}
}

func (s *Server) file(w http.ResponseWriter, request *http.Request) {
	var sums []byte
	for _, r := range s.find(request.PathValue("name"), request.PathValue("version")) {
		if sums = fmt.Appendf(sums, "%s  %s\n", r.SHA256, r.Filename()); r.Filename() == request.PathValue("file") {
			http.ServeFile(w, request, r.Archive)
			return
		}
	}
	switch file := request.PathValue("file"); {
	case file == "SHA256SUMS":
		_, _ = w.Write(sums)
	case file == "SHA256SUMS.sig" && s.Publisher != nil:
		if err := s.Publisher.sign(w, sums); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}
