package tfcli

import "os"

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
