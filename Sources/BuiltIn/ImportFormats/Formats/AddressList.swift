import AggKit
import Support
import Syndication

/// Plain text with a feed or a site on each line.
enum AddressList {
    private static let mostLines = 100_000
    /// What people put around an address in notes and mail.
    private static let punctuation: Set<Character> = ["<", ">", "\"", "'", ",", ";"]

    /// Returns `nil` if fewer than half of the lines have an address.
    static func read(_ utf8: [UInt8], of file: ImportFile) throws -> ImportContents? {
        // Mastodon lists the domains that the user has blocked in just this form.
        let takesShortForms = file.isChosen && !file.name.lowercased().hasSuffix("blocked_domains.csv")
        var contents = ImportContents()
        var found = 0
        var missed = 0
        let lines = try Self.lines(of: utf8, in: file)
        let listsPosts = Self.listsPosts(lines, in: file)
        for line in lines {
            let words = line.split(separator: " ").map(unwrapped)
            let links = words.filter(isLink)
            let mayBeShortForm = takesShortForms && words.count == 1 && links.isEmpty
            let shortForm = mayBeShortForm ? feed(inShortForm: words[0]) : nil
            guard !links.isEmpty || shortForm != nil else {
                guard file.isChosen else { return nil }
                missed += 1
                contents.skip(line, because: "Lines without an address")
                continue
            }
            found += 1
            if let shortForm { contents.feeds.append(OPML.Entry(address: shortForm)) }
            for link in links { add(link, amongPosts: listsPosts, to: &contents) }
            if shortForm == nil, words.count > links.count {
                contents.skip(
                    words.filter { !isLink($0) }.joined(separator: " "), because: "Words beside an address",
                    remedy: "Only the address of such a line is read.")
            }
        }
        return found > 0 && found >= missed ? contents : nil
    }

    /// The lines that are neither blank nor comments.
    private static func lines(of utf8: [UInt8], in file: ImportFile) throws -> [String] {
        let lines = utf8.split(maxSplits: mostLines) { (byte: UInt8) in byte == "\n" || byte == "\r" }
        guard lines.count <= mostLines else {
            throw AggError(.failed, "\(file.name) has more than \(mostLines) lines.", remedy: "Split it into several.")
        }
        return lines.map { String(decoding: $0, as: UTF8.self).singleLine }.filter { !$0.isEmpty && !$0.hasPrefix("#") }
    }

    private static func unwrapped(_ word: Substring) -> String {
        var inner = word.drop(while: punctuation.contains)
        while let last = inner.last, punctuation.contains(last) { inner.removeLast() }
        return String(inner)
    }

    private static func isLink(_ word: String) -> Bool { word.hasPrefix("feed:") || WebAddress(word) != nil }

    /// Whether the file is Mastodon's bookmarks: a bare list of posts, whose servers each shape their links differently.
    private static func listsPosts(_ lines: [String], in file: ImportFile) -> Bool {
        file.name.lowercased().hasSuffix("bookmarks.csv") || lines.count(where: isPost) * 2 > lines.count
    }

    /// Whether the link has the shape of a post's on Mastodon, GoToSocial, Misskey, Pleroma or Pixelfed.
    private static func isPost(_ link: String) -> Bool {
        guard let path = WebAddress(link)?.segments, let id = path.last, let folder = path.dropLast().last else {
            return false
        }
        let namesFeed = id.contains(".") || ["atom", "feed", "rss"].contains(where: id.hasPrefix)
        guard id.contains(where: \.isNumber), !namesFeed else { return false }
        if ["notes", "notice", "objects", "statuses"].contains(folder) { return true }
        return id.allSatisfy(\.isNumber) && (folder.hasPrefix("@") || (path.count == 3 && path[0] == "p"))
    }

    private static func add(_ link: String, amongPosts: Bool, to contents: inout ImportContents) {
        if isPost(link) || (amongPosts && WebAddress(link) != nil) {
            return contents.add(SavedLink(url: link, title: nil, savedAt: nil))
        }
        contents.feeds.append(OPML.Entry(address: WellKnownFeeds.address(for: link) ?? link))
    }

    /// The feed of `@user@host`, of an id such as `hn:top`, or of an address without its scheme.
    private static func feed(inShortForm word: String) -> String? {
        if word.hasPrefix("@") { return MastodonHandle.feed(of: word) }
        if let id = word.cut(at: ":"), !id.before.isEmpty, !id.after.isEmpty, id.before.allSatisfy(\.isLowercase) {
            return word
        }
        guard let address = WebAddress(pasted: word), address.host.last?.isLetter == true else { return nil }
        return WellKnownFeeds.address(for: word) ?? address.description
    }
}
