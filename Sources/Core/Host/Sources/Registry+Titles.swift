import AggKit
import Model
import Support

extension Registry {
    /// What to call a source in passing. A plugin's own title would take starting it.
    package func title(ofSource name: String) -> String {
        builtIn.first { $0.descriptor.name == name }?.descriptor.title ?? name.withCapital
    }

    /// The source that a thread is on, or else its site.
    package func title(of discussion: StoredItem.Discussion) -> String {
        guard discussion.key.isOfFeed else { return title(ofSource: discussion.key.source) }
        return WebAddress(discussion.link)?.site ?? "the web"
    }
}
