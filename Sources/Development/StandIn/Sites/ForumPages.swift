import AggKit
import FoundationEssentials
import Support

/// The forum in the markup that Hacker News had in November 2026.
struct ForumPages {
    let forum: Forum
    let viewer: String?

    static func token(for id: Int) -> String { StableHash("auth", String(id)).hex + String(repeating: "0", count: 24) }

    /// A page with the site's heading. Pages with a form have no `account` in it, even for a logged-in user.
    static func page(_ content: String, account: String = "") -> String {
        """
        <html lang="en" op="news"><head><title>Sample | Hacker News</title></head><body><center><table id="hnmain">\
        <tr><td><table><tr><td><span class="pagetop"><b class="hnname"><a href="news">Hacker News</a></b></span></td>\
        <td><span class="pagetop">\(account)</span></td></tr></table></td></tr><tr style='height:10px'/>\
        <tr id="bigbox"><td>\(content)</td></tr></table></center></body></html>
        """
    }

    func listing(_ stories: [Forum.Post], offset: Int, more: String) -> String {
        let rows = stories.dropFirst(offset).prefix(30).map { storyRows($0) + #"<tr class="spacer"></tr>"# }
        return page("<table>\(rows.joined())\(stories.count > offset + 30 ? moreRow(more) : "")</table>")
    }

    /// A person's comments, newest first, each with the replies to it.
    func comments(by name: String) -> String {
        let own = forum.posts.filter { $0.by == name && $0.parent != nil && $0.mark != "option" }
        let rows = own.sorted { $0.time > $1.time }.flatMap { comment in
            [commentRow(comment, depth: 0, namesStory: true)]
                + forum.tree(under: comment.id).map { commentRow($0.post, depth: $0.depth + 1) }
        }
        return page("<table>\(rows.joined())</table>")
    }

    func profile(of name: String) -> String? {
        guard let person = forum.person(name) else { return nil }
        let isOwn = name == viewer
        var cells = [
            "user": #"<td timestamp="\#(person.created)"><a href="user?id=\#(name)">\#(name)</a>"#,
            "karma": "<td>\(person.karma)",
            "about": isOwn ? #"<td><textarea name="about">\#(person.about)</textarea>"# : "<td>\(person.about)",
        ]
        if isOwn { cells["email"] = #"<td><input type="text" name="email" value="\#(Forum.email)">"# }
        return page("<table>" + cells.sorted(by: >).map { "<tr><td>\($0):</td>\($1)</td></tr>" }.joined() + "</table>")
    }

    func item(_ post: Forum.Post, page number: Int) -> String {
        let options = forum.options(of: post.id).map(optionRows).joined()
        let top =
            post.parent == nil
            ? storyRows(post, isOwnPage: true)
                + #"<tr><td></td><td><div class="toptext">\#(post.text ?? "")</div></td></tr>"#
            : #"<tr class="athing" id="\#(post.id)">\#(commentCells(post, isOwnPage: true, namesStory: true))</tr>"#
        let form = post.mark == "job" ? "" : ForumForms.comment(parent: post.id, token: Self.token(for: post.id))
        let remaining = forum.tree(under: post.id).dropFirst((number - 1) * forum.threadPageSize)
        let rows = remaining.prefix(forum.threadPageSize).map { commentRow($0.post, depth: $0.depth) }
        let more = remaining.count > rows.count ? moreRow("item?id=\(post.id)&amp;p=\(number + 1)") : ""
        return page(
            """
            <table class="fatitem">\(top)\(options.isEmpty ? "" : "<tr><td><table>\(options)</table></td></tr>")\
            <tr><td colspan="2"></td><td>\(form)</td></tr></table><br>
            <table class="comment-tree">\(rows.joined())\(more)</table>
            """)
    }

    private func page(_ content: String) -> String {
        let account =
            viewer.map {
                #"<a id="me" href="user?id=\#($0)">\#($0)</a> | <a id='logout' href="logout?auth=\#(Self.token(for: 0))&amp;goto=news">logout</a>"#
            } ?? #"<a href="login?goto=news">login</a>"#
        return Self.page(content, account: account)
    }

    private func moreRow(_ link: String) -> String {
        "<tr><td></td><td class='title'><a href='\(link)' class='morelink' rel='next'>More</a></td></tr>"
    }

    private func storyRows(_ story: Forum.Post, isOwnPage: Bool = false) -> String {
        let count = forum.tree(under: story.id).count
        let label = count == 0 ? "discuss" : "\(count)&nbsp;comment\(count == 1 ? "" : "s")"
        let mark = story.mark == "flagged" ? " [flagged] " : ""
        let details =
            story.mark == "job"
            ? age(story)
            : """
            <span class="subline">\(score(story)) \
            by \(byline(story, isOwnPage: isOwnPage)) | <a href="item?id=\(story.id)">\(label)</a></span>
            """
        return """
            <tr class="athing submission" id="\(story.id)"><td class="title"><span class="rank"></span></td>\(arrow(story))\
            <td class="title"><span class="titleline">\(mark)<a href="\(story.url ?? "item?id=\(story.id)")">\
            \((story.title ?? "").escapedForMarkup)</a></span></td></tr>\
            <tr><td colspan="2"></td><td class="subtext">\(details)</td></tr>
            """
    }

    private func commentCells(_ comment: Forum.Post, isOwnPage: Bool = false, namesStory: Bool) -> String {
        let story = namesStory ? " | on: " + storyLink(forum.story(of: comment)) : ""
        let points = viewer != nil && comment.by == viewer ? score(comment) + " by " : ""
        let shade = comment.mark == "faded" ? "c9C" : "c00"
        let text = comment.text.map { #"<div class="commtext \#(shade)">\#($0)</div>"# } ?? "[\(comment.mark ?? "")]"
        return """
            \(arrow(comment))<td class="default"><div><span class="comhead">\(points)\(byline(comment, isOwnPage: isOwnPage))\
            <span class="navs"><a class="togg clicky" id="\(comment.id)" href="javascript:void(0)">[–]</a>\
            <span class="onstory">\(story)</span></span></span></div><br>
            <div class="comment">\(text)<div class="reply"><p><font size="1"><u>\
            <a href="reply?id=\(comment.id)" rel="nofollow">reply</a></u></font></div></div></td>
            """
    }

    private func storyLink(_ story: Forum.Post) -> String {
        let title = story.title ?? ""
        return #"<a href="item?id=\#(story.id)" title="\#(title.escapedForMarkup)">"#
            + String(title.prefix(20)).escapedForMarkup + "...</a>"
    }

    private func commentRow(_ comment: Forum.Post, depth: Int, namesStory: Bool = false) -> String {
        """
        <tr class="athing comtr\(comment.mark == "collapsed" ? " coll" : "")" id="\(comment.id)"><td><table><tr>\
        <td class="ind" indent="\(depth)"><img src="s.gif" height="1" width="\(depth * 40)"></td>\
        \(commentCells(comment, namesStory: namesStory))</tr></table></td></tr>
        """
    }

    private func optionRows(_ option: Forum.Post) -> String {
        """
        <tr class="athing" id="\(option.id)">\(arrow(option))<td class="comment"><div>\(option.text ?? "")</div></td></tr>\
        <tr><td class="default"><span class="comhead">\(score(option))\(undoLink(option))</span></td></tr>
        """
    }

    private func byline(_ post: Forum.Post, isOwnPage: Bool) -> String {
        let author = post.by.map { #"<a href="user?id=\#($0)">\#($0)</a> "# } ?? ""
        var links: [String] = []
        if isOwnPage { links.append(markLink("fave", post, isOn: forum.favorites.contains(post.id))) }
        if isOwnPage, hasKarma, post.by != viewer {
            links.append(markLink("flag", post, isOn: forum.flags.contains(post.id)))
        }
        if viewer != nil, forum.isRecentAndOwn(post) {
            links.append(#"<a href="edit?id=\#(post.id)">edit</a>"#)
            let hasReplies = !forum.replies(to: post.id).isEmpty
            if !hasReplies { links.append(#"<a href="delete-confirm?id=\#(post.id)&amp;goto=news">delete</a>"#) }
        }
        return ([author + age(post) + " " + undoLink(post)] + links).joined(separator: " | ")
    }

    private func markLink(_ path: String, _ post: Forum.Post, isOn: Bool) -> String {
        #"<a href="\#(link(path, post))\#(viewer != nil && isOn ? "&amp;un=t" : "")">\#(path)</a>"#
    }

    private func undoLink(_ post: Forum.Post) -> String {
        let label = forum.downvotes.contains(post.id) ? "undown" : "unvote"
        let canUndo = isVoted(post) && !forum.faults.contains(.tooLateToUnvote)
        let undo = canUndo ? " | <a id='un_\(post.id)' href='\(link("vote", post))&amp;how=un'>\(label)</a>" : ""
        return #"<span id="unv_\#(post.id)">\#(undo)</span>"#
    }

    private func score(_ post: Forum.Post) -> String {
        #"<span class="score" id="score_\#(post.id)">\#(forum.score(of: post).counting("point"))</span>"#
    }

    private func age(_ post: Forum.Post) -> String {
        #"<span class="age" title="\#(post.time.iso8601Text.dropLast())"><a href="item?id=\#(post.id)">lately</a></span>"#
    }

    private func arrow(_ post: Forum.Post) -> String {
        guard post.mark != "job", viewer == nil || post.by != viewer else { return "<td></td>" }
        let takesDownvotes = hasKarma && post.parent != nil && post.mark != "option"
        let arrows = (takesDownvotes ? ["up", "down"] : ["up"]).map { way in
            """
            <a id='\(way)_\(post.id)'\(isVoted(post) ? " class='clicky nosee'" : "") \
            href='\(link("vote", post))&amp;how=\(way)'><div class='votearrow' title='\(way)vote'></div></a>
            """
        }
        return #"<td class="votelinks"><center>\#(arrows.joined())</center></td>"#
    }

    private func link(_ action: String, _ post: Forum.Post) -> String {
        "\(action)?id=\(post.id)" + (viewer == nil ? "" : "&amp;auth=\(Self.token(for: post.id))")
    }

    private var hasKarma: Bool { viewer != nil && !forum.faults.contains(.newAccount) }

    private func isVoted(_ post: Forum.Post) -> Bool {
        viewer != nil && (forum.votes.contains(post.id) || forum.downvotes.contains(post.id))
    }
}
