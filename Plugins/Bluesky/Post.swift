import FoundationEssentials
import PluginKit

struct Post: Decodable {
    struct Record: Decodable {
        let text, createdAt: String?
        let facets: [Facet]?
    }

    /// A stretch of the text, counted in UTF-8 bytes, that is a link, a mention or a tag.
    struct Facet: Decodable {
        struct Index: Decodable { let byteStart, byteEnd: Int }
        struct Feature: Decodable { let uri: String? }

        let index: Index
        let features: [Feature]
    }

    let uri: String
    let author: Actor
    let record: Record
    let embed: Embed?
    let labels: [Label]?
    let likeCount, replyCount: Int?
    let indexedAt: Date

    var id: String { "\(author.did)/\(key)" }

    /// Whether its author asks that logged-out readers not see it.
    var isHidden: Bool { ((labels ?? []) + (author.labels ?? [])).contains { $0.val == "!no-unauthenticated" } }

    var item: Item {
        let page =
            "https://bsky.app/profile/\(author.handle == "handle.invalid" ? author.did : author.handle)/post/\(key)"
        let untitled = record.text?.nonBlank == nil ? "Post by @\(author.handle)" : nil
        return Item(
            id: id, title: warning ?? embed?.card?.title?.nonBlank ?? untitled, url: embed?.card?.uri ?? page,
            discussionURL: page, author: author.handle, published: published, score: likeCount, comments: replyCount,
            image: embed?.pictures.first?.fullsize ?? embed?.card?.thumb, body: body)
    }

    func comment(under parent: String?) -> Comment {
        let shown = isHidden ? .text("Hidden from readers who are not logged in.") : body
        return Comment(
            id: id, parent: parent, author: isHidden ? nil : author.handle, published: published, body: shown)
    }

    private var key: Substring { uri.split(separator: "/").last ?? "" }

    /// Clients write `createdAt` themselves, not always well.
    private var published: Date { record.createdAt.flatMap(Date.init(lenient:)) ?? indexedAt }

    private var warning: String? {
        let sensitive = (labels ?? []).map(\.val).filter(["porn", "sexual", "nudity", "graphic-media"].contains)
        return sensitive.isEmpty ? nil : "CW: " + sensitive.joined(separator: ", ")
    }

    private var body: Body? {
        let bytes = Array((record.text ?? "").utf8)
        func html(_ range: Range<Int>) -> String {
            String(decoding: bytes[range], as: UTF8.self).escapedForMarkup.split(
                separator: "\n", omittingEmptySubsequences: false
            ).joined(separator: "<br>")
        }
        var result = warning.map { "<p><b>\($0)</b></p>" } ?? ""
        var position = 0
        for facet in (record.facets ?? []).sorted(by: { $0.index.byteStart < $1.index.byteStart }) {
            let start = facet.index.byteStart
            let end = facet.index.byteEnd
            guard let link = facet.features.compactMap(\.uri).first, position <= start, start < end, end <= bytes.count
            else { continue }
            result += html(position..<start) + "<a href=\"\(link.escapedForMarkup)\">\(html(start..<end))</a>"
            position = end
        }
        let pictures = (embed?.pictures ?? []).map {
            "<p><img src=\"\(($0.fullsize ?? "").escapedForMarkup)\" alt=\"\(($0.alt ?? "").escapedForMarkup)\"></p>"
        }
        return .html(result + html(position..<bytes.count) + pictures.joined())
    }
}
