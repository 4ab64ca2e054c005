import FoundationEssentials
import PluginKit

/// A class, because a boost holds the status that it boosts.
final class Status: Decodable {
    struct Account: Decodable { let acct: String }
    struct Card: Decodable { let url, title, image: String? }
    struct Attachment: Decodable { let url, type, description: String? }

    let id, uri, content, spoilerText: String
    let url, inReplyToId: String?
    let createdAt: Date
    let favouritesCount, repliesCount: Int?
    let account: Account
    let card: Card?
    let mediaAttachments: [Attachment]?
    let reblog: Status?

    func item(on host: String) -> Item {
        // A boost is an empty wrapper.
        if let reblog {
            var item = reblog.item(on: host)
            item.author = "\(reblog.account.acct) (boosted by \(account.acct))"
            return item
        }
        let picture = mediaAttachments?.first { $0.type == "image" }
        // Without a title, the host uses the body's opening words; a warning must not give those away.
        return Item(
            id: "\(host)/\(id)", title: warning ?? card?.title?.nonBlank, url: card?.url ?? url ?? uri,
            discussionURL: url ?? uri, author: account.acct, published: createdAt, score: favouritesCount,
            comments: repliesCount, enclosure: mediaAttachments?.first { $0.type != "image" }?.url,
            image: picture?.url ?? card?.image, body: body)
    }

    func comment(on host: String) -> Comment {
        Comment(
            id: "\(host)/\(id)", parent: inReplyToId.map { "\(host)/\($0)" }, author: account.acct,
            published: createdAt, body: body)
    }

    private var warning: String? { spoilerText.nonBlank.map { "CW: " + $0 } }

    private var body: Body? {
        let media = (mediaAttachments ?? []).compactMap { attachment in
            let tag = attachment.type == "image" ? "img" : "video"
            let description = (attachment.description ?? "").escapedForMarkup
            return attachment.url.map { "<p><\(tag) src=\"\($0.escapedForMarkup)\" alt=\"\(description)\"></p>" }
        }
        return .html((warning.map { "<p><b>\($0.escapedForMarkup)</b></p>" } ?? "") + content + media.joined())
    }
}
