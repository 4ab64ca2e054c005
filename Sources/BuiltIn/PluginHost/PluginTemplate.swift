import AggKit
import Platform

/// Writes a new plugin from the templates that `agg` is installed with.
package struct PluginTemplate {
    package enum Language: String, Sendable, CaseIterable {
        case swift, python
    }

    /// The package that provides `PluginKit`: an installed copy, or the checkout that this program was built in.
    private let kit: Path

    package init() throws {
        let program = Environment.executable
        let places =
            [program.parent.parent / "share/agg/kit"] + sequence(first: program.parent, next: \.parent).prefix(5)
        guard let kit = places.first(where: { ($0 / "Plugins/Templates").exists }) else {
            throw AggError(
                .failed, "The plugin templates are not beside \(program).", remedy: "Install agg with `make install`.")
        }
        self.kit = kit
    }

    /// Writes `agg-source-NAME` into `folder` and returns its path.
    package func write(name: String, language: Language, into folder: Path) throws -> Path {
        let target = folder / (PluginCatalog.prefix + name)
        guard !target.exists else {
            throw AggError(.failed, "\(target) already exists.", remedy: "Choose another name, or move it away.")
        }
        func copy(_ template: String, to destination: Path, permissions: UInt32 = 0o644) throws {
            let text = String(decoding: try (kit / "Plugins/Templates" / template).read(), as: UTF8.self)
            let kitPath = String(String(reflecting: kit.description).dropFirst().dropLast())
            try destination.parent.createDirectory(permissions: 0o755)
            try destination.write(
                text.replacing("plugin-name", with: name).replacing("path/to/kit", with: kitPath),
                permissions: permissions)
        }
        switch language {
        case .python: try copy("python/plugin.py", to: target, permissions: 0o755)
        case .swift:
            for file in ["Package.swift", "Sources/main.swift", "Sources/Source.swift"] {
                try copy("swift/" + file, to: target / file)
            }
        }
        return target
    }
}
