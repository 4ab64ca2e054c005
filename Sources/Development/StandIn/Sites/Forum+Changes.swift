import AggKit
import FoundationEssentials

/// The links and forms that change the forum, and the site's ways of refusing them.
extension Forum {
    static let submitToken = "SampleFnid0123456789ab"

    /// Answers a logged-in user's request for a change, or returns `nil` if `path` is none.
    mutating func change(at path: String, _ request: Request) -> Response? {
        var response: Response
        switch path {
        case "vote", "fave", "flag": response = mark(path, request)
        case "comment": response = comment(request)
        case "xedit": response = edit(request)
        case "xdelete": response = delete(request)
        case "r": response = submit(request)
        default: return nil
        }
        response.hangsUp = faults.contains(.losesAnswer)
        return response
    }

    /// The page that a refusal redirects to.
    func refusal(_ request: Request) -> Response {
        guard request["fnop"] == "commconfirm" else {
            return .html("You're posting too fast. Please slow down. Thanks.")
        }
        let form = ForumForms.comment(parent: request["fnid"].flatMap { Int($0) } ?? 0, token: "confirmed")
        return .html("<html><body>Please confirm that this is your comment.\(form)</body></html>")
    }

    private mutating func mark(_ path: String, _ request: Request) -> Response {
        guard let id = post(request["id"])?.id, request["auth"] == ForumPages.token(for: id),
            !faults.contains(.dropsVotes)
        else { return .redirect(to: "news") }
        let isUndone = request["how"] == "un" || request["un"] != nil
        switch (path, isUndone) {
        case ("fave", false): favorites.insert(id)
        case ("fave", true): favorites.remove(id)
        case ("flag", false): flags.insert(id)
        case ("flag", true): flags.remove(id)
        case (_, true):
            votes.remove(id)
            downvotes.remove(id)
        // A second vote does nothing until the first is taken back.
        case _ where votes.contains(id) || downvotes.contains(id): break
        case _ where request["how"] == "down": downvotes.insert(id)
        default: votes.insert(id)
        }
        return .redirect(to: "news")
    }

    private mutating func comment(_ request: Request) -> Response {
        guard let parent = post(request.field("parent")), let text = request.field("text") else {
            return .html("Please try again.")
        }
        if faults.contains(.closed) { return .html("<table><tr><td>Sorry, you can't comment here.</td></tr></table>") }
        if faults.contains(.tooFast) { return .redirect(to: "x?fnid=0&fnop=toofast") }
        let token = faults.contains(.wantsConfirmation) ? "confirmed" : ForumPages.token(for: parent.id)
        guard request.field("hmac") == token else { return .redirect(to: "x?fnid=\(parent.id)&fnop=commconfirm") }
        var comment = Post(id: nextID, parent: parent.id, by: Self.user)
        comment.setText(typed: text)
        if !faults.contains(.dropsChanges) { posts.append(comment) }
        return .redirect(to: request.field("goto") ?? "news")
    }

    private mutating func edit(_ request: Request) -> Response {
        guard let index = indexOfOwnPost(request), let text = request.field("text") else { return .html("Unknown.") }
        if !faults.contains(.dropsChanges) { posts[index].setText(typed: text) }
        return .redirect(to: "edit?id=\(posts[index].id)")
    }

    private mutating func delete(_ request: Request) -> Response {
        guard let index = indexOfOwnPost(request) else { return .html("You can't delete that.") }
        if request.field("d") == "Yes", !faults.contains(.dropsChanges) {
            posts[index].by = nil
            posts[index].text = nil
            posts[index].mark = "deleted"
        }
        return .redirect(to: "news")
    }

    private mutating func submit(_ request: Request) -> Response {
        let title = (request.field("title") ?? "").trimmed
        let url = request.field("url")?.nonBlank
        guard request.field("fnid") == Self.submitToken, !faults.contains(.expiredForm) else {
            return .html("Unknown or expired link.")
        }
        if faults.contains(.captcha) { return .html(Self.captchaPage) }
        if faults.contains(.tooFast) { return .redirect(to: "x?fnid=0&fnop=story-toofast") }
        if faults.contains(.newAccount), title.hasPrefix("Show HN") { return .redirect(to: "showlim") }
        guard (3...80).contains(title.count) else {
            return .html(ForumPages.page("That's not a valid title.<br><br>" + ForumForms.submit))
        }
        if let url, let known = stories.first(where: { $0.url == url }) { return .redirect(to: "item?id=\(known.id)") }
        // The site tidies titles.
        var story = Post(
            id: nextID, by: Self.user, title: (title.removingPrefix("How ") ?? title).replacing(" million", with: "M"))
        story.url = url
        story.setText(typed: request.field("text") ?? "")
        if !faults.contains(.dropsChanges) { posts.append(story) }
        return .redirect(to: "newest")
    }

    private var nextID: Int { 9000 + posts.count }

    private func indexOfOwnPost(_ request: Request) -> Int? {
        posts.firstIndex { post in
            String(post.id) == request.field("id") && request.field("hmac") == ForumPages.token(for: post.id)
                && isEditable(post)
        }
    }
}

extension Forum.Post {
    /// What its author typed.
    var source: String { typedText ?? text?.replacing("<p>", with: "\n\n") ?? "" }

    /// Sets paragraphs, italics and links. As on the site, a long link's text is cut short.
    fileprivate mutating func setText(typed: String) {
        typedText = typed
        let linked = typed.trimmed.escapedForMarkup.replacing(/https?:\/\/\S+/) { match in
            "<a href=\"\(match.0)\">\(match.0.count > 60 ? match.0.prefix(57) + "..." : match.0)</a>"
        }
        text = linked.replacing(/\*(\w[^*]*)\*/) { "<i>\($0.1)</i>" }.replacing("\n\n", with: "<p>").nonBlank
    }
}
