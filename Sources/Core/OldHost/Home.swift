import Platform

/// Where `agg` keeps things: the XDG directories, or all under `AGG_HOME`.
package struct Home: Sendable {
    package let configuration: Path
    package let data: Path
    package let cache: Path

    package init(root: Path) { (configuration, data, cache) = (root, root, root / "cache") }

    /// The home that the environment names.
    package init() {
        if let root = Environment["AGG_HOME"] {
            self.init(root: Path(root).resolved)
        } else {
            self.init(
                configuration: Environment.directory("XDG_CONFIG_HOME", fallback: ".config") / "agg",
                data: Environment.directory("XDG_DATA_HOME", fallback: ".local/share") / "agg",
                cache: Environment.directory("XDG_CACHE_HOME", fallback: ".cache") / "agg")
        }
    }

    private init(configuration: Path, data: Path, cache: Path) {
        (self.configuration, self.data, self.cache) = (configuration, data, cache)
    }

    package var settings: Path { configuration / "config" }
    package var library: Path { data / "library.db" }
    package var plugins: Path { data / "plugins" }
    var cookies: Path { data / "cookies.txt" }
    var logins: Path { data / "logins.json" }
    var sourceStores: Path { data / "sources" }
    var drafts: Path { data / "drafts" }
    var responses: Path { cache / "responses" }
    var introductions: Path { cache / "plugins" }
    var paces: Path { cache / "pace" }

    /// Where plugins are looked for, in order.
    var pluginFolders: [Path] {
        let program = Environment.executable.parent
        return [plugins, program, program.parent / "libexec/agg"] + Environment.searchPath
    }
}
