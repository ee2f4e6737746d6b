package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// shortSample is what go test -short runs of this package, unless -run chooses other tests.
// It takes each front through its main jobs, with no program but git. The engine's fixtures run in graph.
var shortSample = []string{
	// The command line
	"TestTheCommandsPrintForPeople",
	"TestExitCodesTellUsageFromFailure",
	"TestCheckTellsWhatChangedAndWhatToRun",
	// MCP
	"TestTheToolListSuitsEveryClient",
	"TestAFileComesWithWhatItUsesAndWhoUsesIt",
	"TestRelationshipsGoBothWays",
	"TestFindRanksDeclarations",
	"TestBadPathsGetClearErrors",
	"TestEdgesFollowEdits",
	"TestACheckIsAnAllClearOnlyWithNothingToCount",
	// LSP
	"TestAHoverShowsRelatedSignaturesAndUsers",
	"TestReferencesCrossFilesAndSkipNamesakes",
	"TestHierarchiesInEachLanguage",
	"TestAnEditorSeesABreakBeforeSavingAndUntilItIsFixed",
	"TestCodeActionsTakeATaskThroughItsLife",
	"TestAnEditorAndTwoAgentsShareOneProcess",
	// Hooks
	"TestHookAddsTheContextOfTheLinesRead",
	"TestStopHookHoldsAnAgentToItsOwnEditsOnce",
	// HTTP
	"TestEveryRouteAnswersAsTheOpenAPIFileSays",
	"TestTheBoardRefusesStrangers",
	// Tasks, their links, and attempts
	"TestDependenciesHoldATaskBack",
	"TestABriefingHasAllThatIsNeededToStart",
	"TestAFileEntityLinksItsTasksToCode",
	"TestAnAttemptGoesFromTaskToMerge",

	"TestTheShortSampleNamesOnlyTestsThatExist",
}

// selectShortSample must follow flag.Parse.
func selectShortSample() error {
	if !testing.Short() || flag.Lookup("test.run").Value.String() != "" {
		return nil
	}
	return flag.Set("test.run", "^("+strings.Join(shortSample, "|")+")$")
}

// It reads the source, because some of the tests are not compiled on every platform.
func TestTheShortSampleNamesOnlyTestsThatExist(t *testing.T) {
	files, err := filepath.Glob("*_test.go")
	must(t, err)
	var source strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		source.Write(content)
	}
	for _, name := range shortSample {
		if !strings.Contains(source.String(), "\nfunc "+name+"(") {
			t.Errorf("there is no %s", name)
		}
	}
}
