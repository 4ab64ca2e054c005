import AggKit

/// Cuts a JSON object into pieces that can be decoded one by one, for a document that is too large to decode whole.
///
/// A piece is a member's value or, if that is an array, each of its elements. What is inside a piece is not checked.
package struct JSONSplitter {
    package enum Fault: Error {
        case notAnObject
        case incomplete
        /// There is more after the object's end.
        case trailingText
    }

    /// The names of the members so far.
    package private(set) var members: [String] = []

    private var depth = 0
    private var isInString = false
    private var isEscaped = false
    /// Whether the current member's value is an array.
    private var isInArray = false
    private var hasEnded = false
    /// The start of the current piece, from earlier chunks.
    private var pending: [UInt8] = []

    package init() {}

    /// Reads the next bytes of the document.
    ///
    /// - Parameter visit: Is given each piece that they complete, with the name of its member.
    package mutating func read(_ chunk: [UInt8], visit: (_ member: String, _ piece: [UInt8]) throws -> Void) throws {
        var start = 0
        for (index, byte) in chunk.enumerated() {
            if isInString {
                isInString = isEscaped || byte != "\""
                isEscaped = !isEscaped && byte == "\\"
                continue
            }
            guard try isBoundary(byte) else { continue }
            let text = pending + chunk[start..<index]
            pending = []
            start = index + 1
            if byte == ":" {
                members.append(try String(json: text))
            } else if !text.allSatisfy(\.isSpace) {
                guard let member = members.last else { throw Fault.notAnObject }
                try visit(member, text)
            }
        }
        pending += chunk[start...]
    }

    package func finish() throws {
        guard hasEnded else { throw Fault.incomplete }
    }

    /// How many bytes of an unfinished piece are held in memory.
    package var pendingCount: Int { pending.count }

    /// Follows the structure, and says whether `byte` comes between two pieces.
    private mutating func isBoundary(_ byte: UInt8) throws -> Bool {
        let depthOfPieces = isInArray ? 2 : 1
        if depth == 0, !byte.isSpace {
            guard !hasEnded else { throw Fault.trailingText }
            guard byte == "{" else { throw Fault.notAnObject }
        }
        switch byte {
        case UInt8(ascii: "\""):
            isInString = true
            return false
        case UInt8(ascii: ":"):
            return depth == 1
        case UInt8(ascii: ","):
            return depth == depthOfPieces
        case UInt8(ascii: "{"):
            depth += 1
            return depth == 1
        case UInt8(ascii: "["):
            depth += 1
            if depth == 2 { isInArray = true }
            return depth == 2
        case UInt8(ascii: "}"), UInt8(ascii: "]"):
            depth -= 1
            guard depth < depthOfPieces else { return false }
            isInArray = false
            hasEnded = depth == 0
            return true
        default:
            return false
        }
    }
}
