import AggKit
import Platform
import Support

/// A file of `[Groups]` and `key=value` lines, such as a desktop entry or `mimeapps.list`.
///
/// Editing keeps every line that it does not change.
struct DesktopFile {
    private var lines: [String]

    init(_ file: Path) throws {
        lines = try file.readText()?.lines ?? []
        if lines.last == "" { lines.removeLast() }
    }

    var text: String { lines.map { $0 + "\n" }.joined() }

    /// Whether anything but group headings is left.
    var isEmpty: Bool { lines.allSatisfy { $0.nonBlank == nil || $0.hasPrefix("[") } }

    subscript(group: String, key: String) -> String? {
        get { position(of: key, in: group).flatMap { lines[$0].cut(at: "=")?.after.trimmed } }
        set {
            let line = newValue.map { ["\(key)=\($0.singleLine)"] } ?? []
            if let position = position(of: key, in: group) {
                lines.replaceSubrange(position...position, with: line)
            } else if let range = range(of: group) {
                let end = lines[range].lastIndex { $0.nonBlank != nil }.map { $0 + 1 } ?? range.lowerBound
                lines.insert(contentsOf: line, at: end)
            } else if newValue != nil {
                lines += ["[\(group)]"] + line
            }
        }
    }

    private func range(of group: String) -> Range<Int>? {
        guard let heading = lines.firstIndex(where: { $0.trimmed == "[\(group)]" }) else { return nil }
        return heading + 1..<(lines[(heading + 1)...].firstIndex { $0.hasPrefix("[") } ?? lines.count)
    }

    private func position(of key: String, in group: String) -> Int? {
        range(of: group)?.first { lines[$0].cut(at: "=")?.before.trimmed == key }
    }
}
