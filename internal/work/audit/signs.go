package audit

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// signs are what tells a project's own tasks from those of others.
type signs struct {
	// path is where the project is now, and knownPaths everywhere that it has been.
	path       string
	knownPaths []string
	// otherNames are the other projects' names, spelled as tags.
	otherNames []string
	// outsideLinks are the references that lead out of the project.
	outsideLinks map[tasks.Owner][]string
}

func readSigns(ctx context.Context, p *projects.Project) (signs, error) {
	knownPaths, pathsErr := p.KnownPaths(ctx)
	all, projectsErr := p.Caller.Tasks.Projects(ctx)
	links, linksErr := p.AllLinks(ctx)
	if err := cmp.Or(pathsErr, projectsErr, linksErr); err != nil {
		return signs{}, err
	}
	s := signs{path: p.Info.Path, knownPaths: knownPaths, outsideLinks: map[tasks.Owner][]string{}}
	ownNames := namesOf(p.Info)
	for _, other := range all {
		for _, name := range namesOf(other) {
			if !slices.Contains(ownNames, name) {
				s.otherNames = append(s.otherNames, name)
			}
		}
	}
	for _, link := range links {
		file := link.Anchors[0].Path
		if !fs.ValidPath(file) || filepath.VolumeName(file) != "" {
			s.outsideLinks[link.Owner] = append(s.outsideLinks[link.Owner], link.Reference)
		}
	}
	return s, nil
}

func namesOf(project tasks.ProjectInfo) []string {
	return []string{asTag(filepath.Base(project.Path)), asTag(project.DisplayName())}
}

func asTag(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "-") }

func (s signs) foreignTags(task tasks.Task) (tags []string) {
	for tag := range strings.FieldsSeq(task.Tags) {
		if slices.Contains(s.otherNames, strings.TrimPrefix(tag, "project:")) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (s signs) isFromAnotherRepository(task tasks.Task) bool {
	origin := task.Workspace
	if origin == nil || origin.GitRoot == "" {
		return false
	}
	return !isWithin(origin.Path, s.knownPaths...) && !s.isOwn(origin.GitRoot)
}

// absolutePath matches /two/parts or more, and C:\anything, at the start of a word.
var absolutePath = regexp.MustCompile("(?:^|[\\s(\"'`=])((?:/[\\pL\\pN_.@+-]+){2,}|[A-Za-z]:\\\\[^\\s\"'`]+)")

func (s signs) foreignPaths(description string) (paths []string) {
	for _, match := range absolutePath.FindAllStringSubmatch(description, -1) {
		found := strings.TrimRight(match[1], ".") // the end of a sentence
		if mayBeProjectPath(found) && !s.isOwn(found) && !slices.Contains(paths, found) {
			paths = append(paths, found)
		}
	}
	return paths
}

func (s signs) isOwn(absolute string) bool {
	isWrittenFromRoot := exists(filepath.Join(s.path, absolute))
	if isWrittenFromRoot || isWithin(absolute, s.knownPaths...) {
		return true
	}
	return filepath.IsAbs(absolute) && repo.Around(absolute).Project == s.path // in one of its worktrees
}

// notProjectFolders start the system's own paths, and common URL routes.
var notProjectFolders = []string{"api", "bin", "dev", "etc", "lib", "proc", "static", "sys", "usr"}

// mayBeProjectPath tells the paths of someone's files from URL routes and from the system's own.
func mayBeProjectPath(absolute string) bool {
	top, _, _ := strings.Cut(absolute[1:], "/")
	if slices.Contains(notProjectFolders, top) || strings.HasPrefix(absolute, "/var/log/") {
		return false
	}
	hasDrive := absolute[0] != '/'
	isInHome := top == "home" || top == "Users"
	return hasDrive || isInHome || path.Ext(absolute) != "" || exists(absolute)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isWithin(absolute string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, isInside := disk.Inside(folder, absolute)
		return isInside
	})
}
