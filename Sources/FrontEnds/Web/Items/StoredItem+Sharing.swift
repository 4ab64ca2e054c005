import AggKit
import Hypertext
import Model
import Support

extension StoredItem {
    /// The link to give to other people, or `nil` if every link that the item has would give away a secret.
    var shareableLink: Href? {
        // A private feed's files are often at addresses that are made for one subscriber.
        let privateFiles = isPrivate ? item.attachments.map(\.url) + [item.enclosure].compactMap(\.self) : []
        let links = [item.url, discussionLink, item.enclosure].compactMap(\.self).filter { !privateFiles.contains($0) }
        return links.compactMap(removingTokens).first.flatMap { Href(external: $0) }
    }

    /// The link without the parameters that hold tokens, or `nil` if a token is in another part of it.
    private func removingTokens(from link: String) -> String? {
        let secrets = tokens + (isPrivate ? Tokens.find(inParametersOf: link) : [])
        func isSecret(_ text: String) -> Bool { text.masking(secrets) != text }
        guard isSecret(link) else { return link }
        let page = String(link.prefix { $0 != "?" && $0 != "#" })
        let parameters = (WebAddress(link)?.query ?? "").split(separator: "&").filter { !isSecret(String($0)) }
        let cleaned = parameters.isEmpty ? page : page + "?" + parameters.joined(separator: "&")
        return isSecret(cleaned) ? nil : cleaned
    }
}
