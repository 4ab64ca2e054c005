import AggKit
import Markup
import Support

extension Item {
    /// The item with single safe lines in place of remote text, and with each file and category once.
    var cleaned: Item {
        var item = self
        item.id = id.idWithoutPassword
        item.url = Self.cleanAddress(url)
        item.discussionURL = Self.cleanAddress(discussionURL)
        item.image = Self.cleanAddress(image)
        item.title = Self.cleanLine(title, limit: 500)
        item.author = Self.cleanLine(author, limit: 20_000)
        item.body?.base = Self.cleanAddress(body?.base)
        item.context = context?.cleaned
        item.categories = categories.compactMap { Self.cleanLine($0, limit: 200) }.distinct
        item.attachments = cleanAttachments
        // A podcast's cover may come before its audio.
        let named = item.attachments.first { $0.url == Self.cleanAddress(enclosure) }
        item.enclosure = (([named].compactMap { $0 } + item.attachments).first(where: \.isPlayable) ?? named)?.url
        return item
    }

    /// A title for an item that has none. It takes nothing from behind a warning.
    var madeUpTitle: String { titleMade { ContentWarning.uncoveredWords(of: $0) ?? PlainText.line(of: $0) } }

    /// The title, or else one made with no regard to warnings. Stored keys are made from it, so it must not change.
    var identifyingTitle: String { title ?? titleMade(from: PlainText.line(of:)) }

    private func titleMade(from words: (Body) -> String) -> String {
        if let body {
            let opening = Body(String(decoding: body.content.utf8.prefix(20_000), as: UTF8.self), format: body.format)
            if let title = words(opening).nonBlank { return title.shortened(to: 100) }
        }
        return (url ?? enclosure)?.maskingSecrets.linkKey.nonBlank ?? "(untitled)"
    }

    /// The attachments, merged by address. Feeds often list a file twice, as in `enclosure` and `media:content`.
    private var cleanAttachments: [Attachment] {
        var files: [Attachment] = []
        var positions: [String: Int] = [:]
        for given in attachments + (enclosure.map { [Attachment(url: $0)] } ?? []) {
            guard let url = Self.cleanAddress(given.url) else { continue }
            let position = positions[url] ?? files.count
            if position == files.count { files.append(Attachment(url: url)) }
            positions[url] = position
            files[position].fillIn(from: given)
        }
        return files
    }

    static func cleanAddress(_ text: String?) -> String? { text?.singleLine.nonBlank?.withoutCredentials }

    static func cleanLine(_ text: String?, limit: Int) -> String? {
        guard let line = text?.singleLine.nonBlank else { return nil }
        return line.utf8.count > limit ? line.shortened(to: limit) : line
    }
}

extension Item.Attachment {
    /// A duration of a year or more is taken to be wrong.
    private static let longestDuration = 365.0 * 86_400

    /// Fills in missing details from `other`, ignoring the zero that publishers write for an unknown size or duration.
    fileprivate mutating func fillIn(from other: Item.Attachment) {
        type = type ?? Item.cleanLine(other.type?.lowercased(), limit: 200)
        bytes = bytes ?? other.bytes.flatMap { $0 > 0 ? $0 : nil }
        seconds = seconds ?? other.seconds.flatMap { $0 > 0 && $0 < Self.longestDuration ? $0 : nil }
    }
}
