import AggKit
import Parsing

/// The family of names that a feed's element belongs to, so that `media:title` never passes for `title`.
enum Vocabulary: Hashable {
    /// The vocabulary of the document's own format, whichever of RSS and Atom that is.
    case core
    case atom, dublinCore, content, media, itunes, slash, source, webFeeds, other

    init(namespace: String, ofRoot rootNamespace: String) {
        if namespace.isEmpty || namespace == rootNamespace {
            self = .core
        } else {
            self = Self.known[namespace] ?? Self.known[Self.simplified(namespace)] ?? .other
        }
    }

    /// The namespace in lower case, without its scheme and final `/` or `#`. Publishers vary all of these.
    private static func simplified(_ namespace: String) -> String {
        let rest = namespace.lowercased().cut(at: ":")?.after ?? namespace.lowercased()
        return String(rest.dropLast(rest.hasSuffix("/") || rest.hasSuffix("#") ? 1 : 0))
    }

    /// By namespace, and by customary prefix for feeds that forget to declare one.
    private static let known: [String: Vocabulary] = {
        let namespaces: [String: Vocabulary] = [
            "http://purl.org/rss/1.0/": .core, "http://my.netscape.com/rdf/simple/0.9/": .core,
            "http://channel.netscape.com/rdf/simple/0.9/": .core, "http://backend.userland.com/rss2": .core,
            "http://www.w3.org/2005/Atom": .atom, "http://purl.org/atom/ns#": .atom, "atom": .atom,
            "http://purl.org/dc/elements/1.1/": .dublinCore, "http://purl.org/dc/terms/": .dublinCore,
            "dc": .dublinCore, "dcterms": .dublinCore, "http://purl.org/rss/1.0/modules/content/": .content,
            "content": .content, "http://search.yahoo.com/mrss/": .media, "media": .media,
            "http://www.itunes.com/dtds/podcast-1.0.dtd": .itunes, "itunes": .itunes,
            "http://purl.org/rss/1.0/modules/slash/": .slash, "slash": .slash, "http://source.scripting.com/": .source,
            "http://webfeeds.org/rss/1.0": .webFeeds, "webfeeds": .webFeeds,
        ]
        return namespaces.merging(namespaces.map { (simplified($0), $1) }) { first, _ in first }
    }()
}

/// The children of a channel or an entry, looked up by vocabulary and name in any letter case.
struct EntryFields {
    private struct Field {
        let vocabulary: Vocabulary
        let name: String
        let element: Element
    }

    private let children: [Field]

    init(of parent: Element, rootNamespace: String) {
        children = parent.children.flatMap { $0.name == "group" ? $0.children : [$0] }.filter(\.isComplete).map {
            Field(
                vocabulary: Vocabulary(namespace: $0.namespace, ofRoot: rootNamespace), name: $0.name.lowercased(),
                element: $0)
        }
    }

    func all(_ name: String, in vocabulary: Vocabulary = .core) -> [Element] {
        children.filter { $0.vocabulary == vocabulary && $0.name == name }.map(\.element)
    }

    /// The first element of that name that holds some text.
    subscript(name: String, vocabulary: Vocabulary = .core) -> Element? {
        children.first { $0.vocabulary == vocabulary && $0.name == name && !$0.element.isBlank }?.element
    }
}
