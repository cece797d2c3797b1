package job

import (
	"context"
	"os"

	"runshim/internal/locate"
	"runshim/internal/scratch"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

type loaderKey struct{}

// WithLoader returns the context of a command, in which each file is parsed once.
func WithLoader(ctx context.Context) context.Context {
	return context.WithValue(ctx, loaderKey{}, new(tfconfig.Loader))
}

// Loader returns the command's loader.
func Loader(ctx context.Context) *tfconfig.Loader { return ctx.Value(loaderKey{}).(*tfconfig.Loader) }

// Survey reads a root module with the command's loader.
func Survey(ctx context.Context, repo locate.Repository) tfconfig.Survey {
	return Loader(ctx).Survey(repo)
}

// FetchingSurvey is Survey with the modules that init has not downloaded yet. They go to a
// temporary directory, so that the root module is left as it is.
func FetchingSurvey(ctx context.Context, repo locate.Repository) (tfconfig.Survey, error) {
	survey := Survey(ctx, repo)
	if err := survey.Root.Faults(); err != nil || len(survey.Root.MissingModules()) == 0 {
		return survey, err
	}
	dataDir, err := scratch.Unswept()
	if err != nil {
		return survey, err
	}
	defer func() { _ = os.RemoveAll(dataDir) }()
	if err := tfcli.FetchModules(ctx, repo, dataDir); err != nil {
		return survey, err
	}
	fetched := repo
	fetched.DataDir = dataDir
	survey = Survey(ctx, fetched)
	survey.Repo = repo
	return survey, survey.Root.Faults()
}

// SurveyForGoogle is Survey, and fetches modules only if nothing else tells whether the root module uses Google.
func SurveyForGoogle(ctx context.Context, repo locate.Repository) (tfconfig.Survey, error) {
	survey := Survey(ctx, repo)
	if len(repo.Pins) > 0 || survey.LacksGoogle() || survey.Root.UsesGoogle() {
		return survey, nil
	}
	return FetchingSurvey(ctx, repo)
}
