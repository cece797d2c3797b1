package adopt

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// A rootModule is one that adopt has read.
type rootModule struct {
	tfconfig.Survey
	// path leads to it from the command's directory.
	path string
	// providers has an entry for each of the survey's configurations, in their order.
	providers []*provider
	// held says why the root module stays as it is, if it does.
	held     string
	warnings []string
}

// A provider is a provider configuration, with what it needs.
type provider struct {
	tfconfig.Configuration
	root *rootModule
	// wanted is true if it has a runshim block, or is to get one.
	wanted bool
	// include holds the files for its block to name. It is nil if the block needs no include, or has one.
	include []string
	// loaded is what its block will say. With disablesAny, the block may switch off any rule.
	loaded      settings.Settings
	disablesAny bool
	// enforcesAll is true if the block or its files have an enforce list without names or labels.
	enforcesAll bool
	// byHand says what the user must do, where adopt cannot edit the configuration.
	byHand string
}

func readRootModule(ctx context.Context, dir string) (*rootModule, error) {
	repo, err := locate.OpenBeforeInit(dir)
	if err != nil {
		return nil, err
	}
	root := &rootModule{}
	if root.Survey, err = job.FetchingSurvey(ctx, repo); err != nil {
		return nil, err
	}
	for _, c := range root.Configurations {
		p := &provider{Configuration: c, root: root}
		if err := p.read(); err != nil {
			return nil, err
		}
		root.providers = append(root.providers, p)
	}
	return root, nil
}

func (p *provider) read() error {
	// What is written must suit every machine, whatever RUNSHIM_DISABLE says on this one.
	base := settings.Settings{Dir: p.root.Root.Dir}
	current, _ := p.Settings(base)
	unnamed := current.UnnamedFile()
	p.wanted = p.CloudRun || p.HasBlock() || len(p.OldGuardLines()) > 0 || unnamed != nil && !unnamed.OnlyCloudRun

	block, err := p.ReadBlock()
	if err != nil {
		return err
	}
	if _, set := block.Options[settings.IncludeArgument]; set && unnamed != nil {
		p.byHand = fmt.Sprintf("provider %s: %s", p, unnamed)
	} else if unnamed != nil {
		if p.include, err = formerInclude(base.Dir); err != nil {
			return err
		}
		names, _ := gocty.ToCtyValue(p.include, cty.List(cty.String))
		block.Options[settings.IncludeArgument] = settings.WrittenArgument{Value: names}
	}
	for _, name := range []string{settings.DisableArgument, settings.IncludeArgument} {
		option, set := block.Options[name]
		p.disablesAny = p.disablesAny || set && !option.Value.IsWhollyKnown()
	}
	p.loaded, err = base.WithWrittenBlock(block)
	p.enforcesAll = errors.Is(err, settings.ErrEnforcesAll)
	return errors.Join(slices.DeleteFunc(job.Causes(err), func(err error) bool { return errors.Is(err, settings.ErrEnforcesAll) })...)
}

// needsEdit reports whether the configuration is not yet as it should be.
func (p *provider) needsEdit() bool {
	return p.wanted && (!p.HasBlock() || p.include != nil || p.enforcesAll || len(p.OldGuardLines()) > 0)
}

// isProtected reports whether the configuration will have its block once adopt is done.
func (p *provider) isProtected() bool {
	return p.root.held == "" && p.wanted && (p.HasBlock() || p.byHand == "")
}

// isConcerned reports whether runshim has anything to do in the root module.
func (root *rootModule) isConcerned() bool {
	return slices.ContainsFunc(root.providers, func(p *provider) bool { return p.wanted })
}

// lockDir returns the directory of the lock file, or of the one that it links to.
func (root *rootModule) lockDir() string {
	dir, _ := tfconfig.RealPath(filepath.Dir(install.PinPath(root.Repo)))
	return dir
}
