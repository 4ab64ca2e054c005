import AggKit
import Parsing
import Support

extension Element {
    var descendantCount: Int { end - index - 1 }

    /// Whether microdata says that the element is this property of something.
    func hasProperty(_ property: String) -> Bool { self["itemprop"]?.tokens.contains(property) ?? false }

    /// The text that a reader sees in the element, on one line.
    func visibleText(omitting isOmitted: (Element) -> Bool = { _ in false }) -> String {
        var bytes: [UInt8] = []
        walk { event in
            switch event {
            case .text(let text): bytes += text
            case .open(let element): return !element.isUnread && !isOmitted(element)
            case .close: break
            }
            return true
        }
        return String(decoding: bytes, as: UTF8.self).singleLine
    }
}
