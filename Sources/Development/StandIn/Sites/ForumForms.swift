import AggKit

/// The forum's forms.
enum ForumForms {
    static let submit = """
        <form action="/r" method="post"><input type="hidden" name="fnid" value="\(Forum.submitToken)">\
        <input type="hidden" name="fnop" value="submit-page"><input type="text" name="title" value="">\
        <input type="url" name="url" value=""><textarea name="text"></textarea><input type="submit" value="submit"></form>
        """

    static func login(_ message: String) -> String {
        """
        <html lang="en"><body>\(message)<br><br><form method="post"><input type="hidden" name="goto" value="news">\
        <input type="text" name="acct"><input type="password" name="pw"></form></body></html>
        """
    }

    static func comment(parent: Int, token: String) -> String {
        """
        <form action="comment" method="post"><input type="hidden" name="parent" value="\(parent)">\
        <input type="hidden" name="goto" value="item?id=\(parent)"><input type="hidden" name="hmac" value="\(token)">\
        <textarea name="text"></textarea></form>
        """
    }

    /// - Parameter hasToken: Whether the post can still be changed.
    static func edit(_ post: Forum.Post, hasToken: Bool) -> String {
        """
        <form class="itemform" action="/xedit" method="post"><input type="hidden" name="id" value="\(post.id)">\
        \(hasToken ? token(of: post) : "")<textarea name="text">\(post.source.escapedForMarkup)</textarea>\
        <input type="submit" value="update"></form>
        """
    }

    static func delete(_ post: Forum.Post) -> String {
        """
        <form action="/xdelete" method="post"><input type="hidden" name="id" value="\(post.id)">\(token(of: post))\
        Delete this?<input type="submit" name="d" value="Yes"><input type="submit" name="d" value="No"></form>
        """
    }

    private static func token(of post: Forum.Post) -> String {
        #"<input type="hidden" name="hmac" value="\#(ForumPages.token(for: post.id))">"#
    }
}
