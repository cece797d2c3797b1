package tfcli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"runshim/internal/hclfile"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

const (
	installationBlock = "provider_installation"
	overridesBlock    = "dev_overrides"
)

// Config is all of a CLI's configuration files as one. It may hold credentials.
type Config struct {
	flavor    Flavor
	general   []setting // everything outside provider_installation
	overrides []setting // the entries of dev_overrides
	methods   []setting // the rest of provider_installation

	// InstallationFile is the file with the provider_installation block, or "".
	InstallationFile string
}

// LoadConfig reads the files that the CLI would read.
func LoadConfig(flavor Flavor) (Config, error) {
	config := Config{flavor: flavor}
	for _, path := range flavor.configFiles() {
		src, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Config{}, fmt.Errorf("cannot read the CLI configuration: %w", err)
		}
		if diags := hclfile.CheckDepth(path, src); diags != nil {
			return Config{}, diags
		}
		settings, err := parse(src)
		if err != nil {
			return Config{}, fmt.Errorf("correct the CLI configuration in %s, which must be HCL or JSON in UTF-8 with no byte order mark: %w", path, err)
		}
		for _, s := range settings {
			config.add(s, path)
		}
	}
	return config, nil
}

func (c *Config) add(s setting, path string) {
	if s.keys[0] == installationBlock {
		c.addInstallation(s, path)
		return
	}
	// Of one plain setting in several files, the first that is switched on counts.
	earlier := slices.IndexFunc(c.general, func(e setting) bool { return e.expr != "" && slices.Equal(e.keys, s.keys) })
	switch {
	case earlier < 0:
		c.general = append(c.general, s)
	case c.general[earlier].expr == "false" || c.general[earlier].expr == `""`:
		c.general[earlier] = s
	}
}

func (c *Config) addInstallation(s setting, path string) {
	c.InstallationFile = path
	methods := s.body
	if len(s.keys) > 1 { // JSON's nested objects are read as labels
		methods = []setting{{keys: s.keys[1:], body: s.body}}
	}
	for _, method := range methods {
		if method.keys[0] == overridesBlock {
			c.overrides = append(c.overrides, method.body...)
		} else {
			c.methods = append(c.methods, method)
		}
	}
}

// Override returns the directory that dev_overrides gives for a provider.
func (c Config) Override(address lockfile.Address) (string, bool) {
	for _, entry := range slices.Backward(c.overrides) {
		if c.qualify(entry.keys[0]) == address.String() {
			return os.ExpandEnv(entry.text), true
		}
	}
	return "", false
}

// PluginCache returns the directory in which the CLI shares providers between root modules, or "".
func (c Config) PluginCache() string {
	if dir := os.Getenv("TF_PLUGIN_CACHE_DIR"); dir != "" {
		return dir
	}
	for _, s := range c.general {
		if s.keys[0] == "plugin_cache_dir" {
			return os.ExpandEnv(s.text)
		}
	}
	return ""
}

// WithOverrides returns the text of one file that says what c does, except
// that each source address in dirs is overridden with its directory.
func (c Config) WithOverrides(dirs map[string]string) []byte {
	overrides := slices.Clone(c.overrides)
	for _, source := range slices.Sorted(maps.Keys(dirs)) {
		overrides = slices.DeleteFunc(overrides, func(e setting) bool { return c.qualify(e.keys[0]) == c.qualify(source) })
		overrides = append(overrides, attribute(source, dirs[source]))
	}
	methods := c.methods
	if c.InstallationFile == "" {
		methods = []setting{block("direct")}
	}
	installation := block(installationBlock, append([]setting{block(overridesBlock, overrides...)}, methods...)...)
	return []byte(format(append(slices.Clone(c.general), installation)))
}

func (c Config) withoutGoogleOverrides() Config {
	c.overrides = slices.DeleteFunc(slices.Clone(c.overrides), func(e setting) bool {
		return slices.Contains(locate.Providers(), locate.Provider(path.Base(c.qualify(e.keys[0]))))
	})
	return c
}

// qualify returns the full address that the CLI reads a source address as.
func (c Config) qualify(source string) string {
	source = strings.ToLower(source)
	switch strings.Count(source, "/") {
	case 0:
		return c.flavor.Host() + "/hashicorp/" + source
	case 1:
		return c.flavor.Host() + "/" + source
	default:
		return source
	}
}
