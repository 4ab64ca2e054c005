import AggKit
import Model
import PluginHost
import PluginKit

extension Registry {
    /// The lists of the built-in sources, and of the plugins that have introduced themselves. Asking starts no plugin.
    package func knownSiteLists() -> [SiteList] {
        let installed = plugins.names.filter { name in !builtIn.contains { $0.descriptor.name == name } }
        return siteLists(ofPlugins: installed.compactMap { plugins.rememberedIntroduction(of: $0)?.descriptor })
    }

    /// Every source's lists. A plugin that has never run is started, to ask it.
    package func allSiteLists() async -> [SiteList] { siteLists(ofPlugins: await workingPlugins().map(\.descriptor)) }

    /// The lists of the built-in sources.
    package var builtInSiteLists: [SiteList] { builtIn.flatMap { SiteList.all(of: $0.descriptor, isBuiltIn: true) } }

    /// The standing list with that key. Only its own plugin is asked.
    package func siteList(_ key: FeedKey) async -> SiteList? {
        if let own = builtInSiteLists.first(where: { $0.key == key }) { return own }
        guard let name = key.address.sourceName, let plugin = try? await sources(named: name).first else { return nil }
        return SiteList.all(of: plugin.descriptor, isBuiltIn: false).first { $0.key == key }
    }

    private func siteLists(ofPlugins descriptors: [SourceDescriptor]) -> [SiteList] {
        builtInSiteLists + descriptors.flatMap { SiteList.all(of: $0, isBuiltIn: false) }
    }
}
