import FoundationEssentials
import PluginKit

/// A post. It is a class because a boost or a quotation holds another status.
final class Status: Decodable {
    struct Account: Decodable {
        /// The handle, which lacks its domain if the account is on the server that answered.
        let acct: String

        /// The whole handle, which is enough to find the account again.
        func handle(on host: String) -> String { acct.contains("@") ? acct : "\(acct)@\(host)" }
    }

    struct Card: Decodable { let url, title, image: String? }
    struct Tag: Decodable { let name: String }

    private static let titleLength = 100

    let id, uri, content, spoilerText: String
    let url, inReplyToId, visibility, language: String?
    /// Mastodon passes on any date that another server gives, even in the year 0.
    @Lenient var createdAt: Date?
    let favouritesCount, repliesCount: Int?
    /// Whether its pictures should stay covered until they are asked for.
    let sensitive: Bool?
    /// Whether the user has favourited the status. It is `nil` without a login.
    let favourited: Bool?
    let filtered: [FilterMatch]?
    /// Whether the status is kept from other servers, which only some forks can do.
    let localOnly: Bool?
    let account: Account
    let mentions: [Account]?
    let card: Card?
    let mediaAttachments: [Media]?
    let tags: [Tag]?
    let poll: Poll?
    let quote: Quote?
    let reblog: Status?

    func filtering(in place: FilterContext) -> Filtering {
        Filtering((filtered ?? []) + (reblog?.filtered ?? []), in: place)
    }

    func item(on host: String, in place: FilterContext) -> Item {
        // A boost is an empty wrapper.
        guard let reblog else { return item(on: host, with: filtering(in: place)) }
        var item = reblog.item(on: host, with: filtering(in: place))
        item.author = "\(reblog.account.handle(on: host)) (boosted by \(account.handle(on: host)))"
        item.published = createdAt
        return item
    }

    /// The status as a comment. A status that a filter hides keeps its place, since others may reply to it.
    func comment(on host: String, for viewer: String?) -> Comment {
        let filtering = filtering(in: .thread)
        return Comment(
            id: "\(host)/\(id)", parent: inReplyToId.map { "\(host)/\($0)" }, author: account.handle(on: host),
            published: createdAt, body: filtering.hides ? .text("Hidden by your filters.") : body(with: filtering),
            upvoted: favourited == true, isCollapsed: filtering.warning != nil,
            url: page,
            score: favouritesCount,
            isPrivate: isPrivate, permissions: permissions(on: host, for: viewer))
    }

    /// What the user whose handle is `viewer` may do to the status.
    func permissions(on host: String, for viewer: String?) -> Permissions {
        guard account.handle(on: host) == viewer else { return [] }
        return poll?.survivesEdit == false ? .delete : [.edit, .delete]
    }

    /// The context that this status gives to `reply` in the inbox of `user`.
    func context(of reply: Item, for user: String?) -> ReplyContext? {
        let filtering = filtering(in: .thread)
        if account.acct == user { return ReplyContext(parent: body(with: filtering)) }
        // The host keeps a public item's story after a logout, so that must hold no private words.
        let wouldLeak = isPrivate && !reply.isPrivate
        guard inReplyToId == nil, !filtering.hides, !wouldLeak else { return nil }
        return ReplyContext(story: filtering.warning ?? title ?? Self.shortened(Content(content).text))
    }

    var htmlAsQuoted: String {
        let filtering = filtering(in: .thread)
        let shown = filtering.hides ? "<p><i>Hidden by your filters.</i></p>" : html(with: filtering)
        return "<p>Quoting <a href=\"\(page.escapedForMarkup)\">@\(account.acct.escapedForMarkup)</a>:</p>" + shown
    }

    private func item(on host: String, with filtering: Filtering) -> Item {
        // Some servers leave a link's preview on the linked site, which must not hear of a private post.
        let preview = isPrivate ? nil : card?.image
        let picture = media.first { $0.type == "image" }?.address ?? media.first?.previewUrl ?? preview
        let isCovered = sensitive == true || filtering.coversMedia
        return Item(
            id: "\(host)/\(id)", title: filtering.warning ?? title, url: card?.url ?? page, discussionURL: page,
            author: account.handle(on: host), published: createdAt, score: favouritesCount, comments: repliesCount,
            enclosure: media.first { $0.type != "image" }?.address, image: isCovered ? nil : picture,
            body: body(with: filtering), upvoted: favourited,
            attachments: media.compactMap(\.attachment),
            categories: (tags ?? []).map(\.name),
            isPrivate: isPrivate)
    }

    /// Whether the status or its quotation is private. Any visibility not known to be open counts, as forks add some.
    private var isPrivate: Bool {
        let isOpen = ["public", "unlisted"].contains(visibility ?? "public") && localOnly != true
        return !isOpen || quote?.quotedStatus?.isPrivate == true
    }

    private var page: String { url ?? uri }
    private var media: [Media] { mediaAttachments ?? [] }
    private var warning: String? { spoilerText.nonBlank.map { "CW: " + $0 } }

    /// `nil` lets the host use the body's opening words, so it is only for a plain post with no warning or quotation.
    private var title: String? {
        if let title = warning ?? card?.title?.nonBlank { return title }
        let ownWords = (quote == nil ? Content(content) : Content(content).withoutQuoteLink).text.nonBlank
        let hasOnlyWords = quote == nil && poll == nil && media.isEmpty
        if hasOnlyWords, ownWords != nil { return nil }
        let description = sensitive == true ? nil : media.first?.description?.nonBlank
        guard let words = ownWords ?? description else { return "Post by @\(account.acct)" }
        return Self.shortened(words)
    }

    private static func shortened(_ words: String) -> String {
        words.count > titleLength ? words.prefix(titleLength - 1) + "…" : words
    }

    private func body(with filtering: Filtering) -> Body? { .html(html(with: filtering), base: page) }

    private func html(with filtering: Filtering) -> String {
        let warnings = [filtering.warning, warning].compactMap { $0 }
        let heading = warnings.map { "<p><b>\($0.escapedForMarkup)</b></p>" }.joined()
        let quotation = quote?.html
        let words = quotation == nil ? content : Content(content).withoutQuoteLink.html
        let needsCover = (sensitive == true || filtering.coversMedia) && warnings.isEmpty && !media.isEmpty
        let cover = needsCover ? "<p><b>CW: sensitive media</b></p>" : ""
        return [heading, words, poll?.html ?? "", cover, media.map(\.html).joined(), quotation ?? ""].joined()
    }
}
