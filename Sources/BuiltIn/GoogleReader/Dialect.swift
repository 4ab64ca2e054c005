import AggKit
import Parsing
import Support
import Syndication

/// Undoes what a kind of server does to the names and addresses that it passes on.
enum Dialect {
    case freshRSS
    /// Miniflux, another `agg`, or a server that is not known.
    case plain

    /// FreshRSS names its default folder in the user's language, and the API marks it in no other way.
    private static let freshRSSDefaultFolders: Set = [
        "Uncategorized", "Bez kategórie", "Brak kategorii", "Kategorisiz", "Kategória nélküli", "Luokittelematon",
        "Neklasificēts", "Nezařazeno", "Niet ingedeeld", "Pas triat", "Sans catégorie", "Sem categoria",
        "Senza categoria", "Sin categorizar", "Unkategorisiert", "Без категории", "Без категорії", "ללא קטגוריה",
        "دسته بندی نشده", "未分类", "未分類", "분류 없음",
    ]
    /// FreshRSS puts the full-width forms of these in every title and name.
    private static let wideMarkup: [Character: Character] = ["＆": "&", "＜": "<", "＞": ">"]
    /// It does the same with these in the names of feeds and authors.
    private static let widePunctuation: [Character: Character] = ["？": "?", "＼": "\\", "／": "/", "，": ",", "；": ";"]

    /// Whether the server puts feeds that have no folder into this one. As a tag, it would keep them from moving.
    func isDefaultFolder(_ name: String, id: String) -> Bool {
        switch self {
        case .freshRSS: Self.freshRSSDefaultFolders.contains(name.trimmed)
        // Miniflux has the user's number in its ids, where `agg` has a dash.
        case .plain: name == "All" && !id.hasPrefix("user/-/")
        }
    }

    /// An item's title as plain text. FreshRSS leaves in it the markup and entities of a feed that escaped them twice.
    func title(from text: String) -> String? {
        guard self == .freshRSS else { return text }
        let title = Self.narrowingMarkup(in: text)
        // A lone tag is what the title is about, as in "Why <br> is bad".
        return FeedText.hasPairedTags(title) ? FeedText.looseTitle(title) : Entities.decode(title).singleLine.nonBlank
    }

    /// The name of a feed or an author.
    func name(from text: String) -> String {
        self == .freshRSS ? Self.narrowingPunctuation(in: Self.narrowingMarkup(in: text)) : text
    }

    /// The address of an attached file, which FreshRSS leaves escaped for HTML.
    func fileAddress(from text: String) -> String { self == .freshRSS ? Entities.decode(text) : text }

    private static func narrowingMarkup(in text: String) -> String { String(text.map { wideMarkup[$0] ?? $0 }) }

    /// Narrows punctuation except within Chinese or Japanese, where the wide forms are the publisher's own.
    private static func narrowingPunctuation(in text: String) -> String {
        let characters = Array(text)
        let narrowed = characters.indices.map { index in
            let character = characters[index]
            guard let narrow = widePunctuation[character] else { return character }
            let previous = characters[..<index].last
            let next = characters[(index + 1)...].first
            // A wide mark includes its own space, so one that is followed by a space was narrow.
            let isMeant = next != " " && [previous, next].contains { $0?.isChineseOrJapanese == true }
            return isMeant ? character : narrow
        }
        return String(narrowed)
    }
}

extension Character {
    fileprivate var isChineseOrJapanese: Bool {
        let kanaAndPunctuation: ClosedRange<UInt32> = 0x3000...0x30FF
        return unicodeScalars.contains { $0.properties.isIdeographic || kanaAndPunctuation.contains($0.value) }
    }
}
