/// Tags nest by `/`, so that `news/local` lies in `news`.
package enum Tag {
    private static let deepest = 8

    /// The tags that `tag` lies in, outermost first.
    package static func ancestors(of tag: String) -> [String] {
        let slashes = tag.indices.dropFirst().dropLast().filter { tag[$0] == "/" }
        return slashes.prefix(deepest).map { String(tag[..<$0]) }
    }
}
