import AggKit
import FoundationEssentials
import Support

/// The forum in the markup that Hacker News had in November 2026.
struct ForumPages {
    let forum: Forum
    let viewer: String?

    static func token(for id: Int) -> String { StableHash("auth", String(id)).hex + String(repeating: "0", count: 24) }

    static func loginForm(_ message: String) -> String {
        """
        <html lang="en"><body>\(message)<br><br><form method="post"><input type="hidden" name="goto" value="news">\
        <input type="text" name="acct"><input type="password" name="pw"></form></body></html>
        """
    }

    static func commentForm(parent: Int, token: String) -> String {
        """
        <form action="comment" method="post"><input type="hidden" name="parent" value="\(parent)">\
        <input type="hidden" name="goto" value="item?id=\(parent)"><input type="hidden" name="hmac" value="\(token)">\
        <textarea name="text"></textarea></form>
        """
    }

    func listing(_ stories: [Forum.Post], offset: Int, more: String) -> String {
        let rows = stories.dropFirst(offset).prefix(30).map { storyRows($0) + #"<tr class="spacer"></tr>"# }
        return page("<table>\(rows.joined())\(stories.count > offset + 30 ? moreRow(more) : "")</table>")
    }

    func item(_ post: Forum.Post, page number: Int) -> String {
        let top =
            post.parent == nil
            ? storyRows(post, isOwnPage: true)
                + #"<tr><td></td><td><div class="toptext">\#(post.text ?? "")</div></td></tr>"#
            : #"<tr class="athing" id="\#(post.id)">\#(commentCells(post, isOwnPage: true))</tr>"#
        let form = post.mark == "job" ? "" : Self.commentForm(parent: post.id, token: Self.token(for: post.id))
        let remaining = forum.tree(under: post.id).dropFirst((number - 1) * forum.threadPageSize)
        let rows = remaining.prefix(forum.threadPageSize).map { nested in
            let comment = nested.post
            let depth = nested.depth
            return """
                <tr class="athing comtr\(comment.mark == "collapsed" ? " coll" : "")" id="\(comment.id)"><td><table><tr>\
                <td class="ind" indent="\(depth)"><img src="s.gif" height="1" width="\(depth * 40)"></td>\
                \(commentCells(comment))</tr></table></td></tr>
                """
        }
        let more = remaining.count > rows.count ? moreRow("item?id=\(post.id)&amp;p=\(number + 1)") : ""
        return page(
            """
            <table class="fatitem">\(top)<tr><td colspan="2"></td><td>\(form)</td></tr></table><br>
            <table class="comment-tree">\(rows.joined())\(more)</table>
            """)
    }

    private func page(_ content: String) -> String {
        let account =
            viewer.map {
                #"<a id="me" href="user?id=\#($0)">\#($0)</a> | <a id='logout' href="logout?auth=\#(Self.token(for: 0))&amp;goto=news">logout</a>"#
            } ?? #"<a href="login?goto=news">login</a>"#
        return """
            <html lang="en" op="news"><head><title>Sample | Hacker News</title></head><body><center><table id="hnmain">\
            <tr><td><table><tr><td><span class="pagetop"><b class="hnname"><a href="news">Hacker News</a></b></span></td>\
            <td><span class="pagetop">\(account)</span></td></tr></table></td></tr><tr style='height:10px'/>\
            <tr id="bigbox"><td>\(content)</td></tr></table></center></body></html>
            """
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
            <span class="subline"><span class="score" id="score_\(story.id)">\((story.score ?? 1).counting("point"))</span> \
            by \(byline(story, isOwnPage: isOwnPage)) | <a href="item?id=\(story.id)">\(label)</a></span>
            """
        return """
            <tr class="athing submission" id="\(story.id)"><td class="title"><span class="rank"></span></td>\(arrow(story))\
            <td class="title"><span class="titleline">\(mark)<a href="\(story.url ?? "item?id=\(story.id)")">\
            \((story.title ?? "").escapedForMarkup)</a></span></td></tr>\
            <tr><td colspan="2"></td><td class="subtext">\(details)</td></tr>
            """
    }

    private func commentCells(_ comment: Forum.Post, isOwnPage: Bool = false) -> String {
        let story = isOwnPage ? #" | on: <a href="item?id=\#(forum.story(of: comment).id)">the story</a>"# : ""
        let shade = comment.mark == "faded" ? "c9C" : "c00"
        let text = comment.text.map { #"<div class="commtext \#(shade)">\#($0)</div>"# } ?? "[\(comment.mark ?? "")]"
        return """
            \(arrow(comment))<td class="default"><div><span class="comhead">\(byline(comment, isOwnPage: isOwnPage))\
            <span class="navs"><a class="togg clicky" id="\(comment.id)" href="javascript:void(0)">[–]</a>\
            <span class="onstory">\(story)</span></span></span></div><br>
            <div class="comment">\(text)<div class="reply"><p><font size="1"><u>\
            <a href="reply?id=\(comment.id)" rel="nofollow">reply</a></u></font></div></div></td>
            """
    }

    private func byline(_ post: Forum.Post, isOwnPage: Bool) -> String {
        let canUndo = isVoted(post) && !forum.faults.contains(.tooLateToUnvote)
        let undo = canUndo ? " | <a id='un_\(post.id)' href='\(link("vote", post))&amp;how=un'>unvote</a>" : ""
        let isFavorite = viewer != nil && forum.favorites.contains(post.id)
        let favorite = #" | <a href="\#(link("fave", post))\#(isFavorite ? "&amp;un=t" : "")">favorite</a>"#
        let author = post.by.map { #"<a href="user?id=\#($0)">\#($0)</a> "# } ?? ""
        return #"\#(author)\#(age(post)) <span id="unv_\#(post.id)">\#(undo)</span>\#(isOwnPage ? favorite : "")"#
    }

    private func age(_ post: Forum.Post) -> String {
        #"<span class="age" title="\#(post.time.iso8601Text.dropLast())"><a href="item?id=\#(post.id)">lately</a></span>"#
    }

    private func arrow(_ post: Forum.Post) -> String {
        guard post.mark != "job", viewer == nil || post.by != viewer else { return "<td></td>" }
        return """
            <td class="votelinks"><center><a id='up_\(post.id)'\(isVoted(post) ? " class='clicky nosee'" : "") \
            href='\(link("vote", post))&amp;how=up'><div class='votearrow' title='upvote'></div></a></center></td>
            """
    }

    private func link(_ action: String, _ post: Forum.Post) -> String {
        "\(action)?id=\(post.id)" + (viewer == nil ? "" : "&amp;auth=\(Self.token(for: post.id))")
    }

    private func isVoted(_ post: Forum.Post) -> Bool { viewer != nil && forum.votes.contains(post.id) }
}
