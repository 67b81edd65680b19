package builtin

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/assets/uploadroot"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

// checkFiles keeps what Studio would read from the disk inside the upload folders.
// Where we do not know the arguments, any text that names an existing file counts.
func (i *invocation) checkFiles(known bool) error {
	if known && i.effect != catalog.Permanent {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(i.arguments)) {
		replaced, err := i.checkValue(i.arguments[name], slices.Contains(i.files, name))
		if err != nil {
			return err
		}
		i.arguments[name] = replaced
	}
	return nil
}

// checkValue returns a JSON value with each path in it made absolute, because Studio does not share the caller's folder.
func (i *invocation) checkValue(value json.RawMessage, isPath bool) (_ json.RawMessage, err error) {
	var (
		text   string
		list   []json.RawMessage
		object arguments
	)
	switch {
	case string(value) == "null":
		return value, nil
	case json.Unmarshal(value, &text) == nil:
		if text, err = i.checkText(text, isPath); err != nil {
			return nil, err
		}
		return json.Marshal(text)
	case json.Unmarshal(value, &list) == nil:
		for at := range list {
			if list[at], err = i.checkValue(list[at], isPath); err != nil {
				return nil, err
			}
		}
		return json.Marshal(list)
	case json.Unmarshal(value, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if object[name], err = i.checkValue(object[name], isPath && strings.Contains(strings.ToLower(name), "path")); err != nil {
				return nil, err
			}
		}
		return json.Marshal(object)
	default:
		return value, nil
	}
}

func (i *invocation) checkText(text string, isPath bool) (string, error) {
	link, err := url.Parse(text)
	switch {
	case err == nil && (link.Scheme == "http" || link.Scheme == "https"):
		return text, nil
	case err == nil && link.Scheme == "file":
		return "", problem.Refuse("bad_path", "%q is a link to a local file.", text).WithFix("Give its path instead.")
	case !isPath && !namesFile(text):
		return text, nil
	}
	path, err := i.call.Caller.Abs(text)
	if err != nil {
		return "", err
	}
	previewed, err := i.allowedFile(path)
	if err != nil {
		return "", err
	}
	i.preview.Facts = append(i.preview.Facts, catalog.Fact{Label: "Reads the file", Value: fmt.Sprintf("%s (%d bytes)", path, previewed.Size())})
	i.unchanged = append(i.unchanged, func() error {
		now, err := i.allowedFile(path)
		if err == nil && (!os.SameFile(now, previewed) || now.Size() != previewed.Size() || !now.ModTime().Equal(previewed.ModTime())) {
			err = changed(path)
		}
		return err
	})
	return path, nil
}

func namesFile(text string) bool {
	if !filepath.IsAbs(text) {
		return false
	}
	info, err := os.Stat(text)
	return err == nil && !info.IsDir()
}

func (i *invocation) allowedFile(path string) (os.FileInfo, error) {
	file, err := uploadroot.For(i.call.Caller, i.Settings.Current().UploadRoots).Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

func changed(what string) error {
	return problem.Refuse("target_changed", "%s changed after the call was previewed, so nothing ran.", what).
		WithFix("Look at it again, then make the call again.")
}
