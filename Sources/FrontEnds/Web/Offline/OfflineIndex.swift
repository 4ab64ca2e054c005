import Actions
import Host
import Hypertext
import Model
import Preferences
import Support
import WebAssets

/// What a browser should keep, without the contents. Its counterpart is `Index` in copy-store.js.
struct OfflineIndex: Encodable {
    struct Entry: Encodable {
        let ref: String
        /// The browser fetches the item again when this changes.
        let version: String
        /// The names of the actions that are on, such as `read`.
        let marks: [String]
    }

    struct List: Encodable {
        let title: String
        let isOfNews: Bool
        let refs: [String]
    }

    let version = ScriptHeaders.version
    /// The addresses of the scripts, styles and icons.
    let files = Asset.all.keys.sorted().map { StaticFiles.address(of: $0).text }
    /// The most wanted come first.
    let items: [Entry]
    /// By address.
    let lists: [String: List]

    init(_ set: OfflineSet, context: RequestContext) throws {
        let style = try Self.style(of: context)
        items = set.entries.compactMap { entry in
            guard let ref = entry.item.ref else { return nil }
            return Entry(
                ref: ref.description, version: StableHash(style, entry.version).hex,
                marks: ItemAction.allCases.filter { entry.item[$0] }.map(\.rawValue))
        }
        let pairs = set.lists.map { list in
            let refs = list.items.compactMap(\.ref?.description)
            return (list.place.address.text, List(title: list.title, isOfNews: list.place.isOfNews, refs: refs))
        }
        lists = Dictionary(pairs) { first, _ in first }
    }

    /// Everything that an item's markup depends on apart from the item, such as settings and logins.
    private static func style(of context: RequestContext) throws -> String {
        let settings = [Setting.thumbnails.definition, Setting.pictures.definition, Setting.openLinks.definition]
        let logins = try context.host.accounts.loggedInSources()
        return ([ScriptHeaders.version] + settings.map(context.settings.text) + logins).joined(separator: " ")
    }
}
