import AggKit
import Library
import Support

/// Where the user stopped listening or watching, for the files that were played last.
package struct Playback: Sendable {
    struct Position: Codable {
        /// A hash of the file's address, since the address may hold a token.
        let file: String
        /// 0 if it was played to its end.
        let seconds: Int
        /// When the user was there, in milliseconds since 1970. Positions from earlier releases have none.
        var stamp: Int?
    }

    private static let limit = 200

    let library: Library

    /// Seconds from the start, for those of the addresses that have been begun.
    package func positions(in addresses: [String]) async throws -> [String: Int] {
        guard !addresses.isEmpty else { return [:] }
        let known = try await library.read { try Self.positions(in: $0) }
        var seconds: [String: Int] = [:]
        for address in addresses {
            let file = StableHash(address).hex
            seconds[address] = known.first { $0.file == file && $0.seconds > 0 }?.seconds
        }
        return seconds
    }

    /// Keeps the position, unless the user has since reached another on some other device.
    ///
    /// - Parameter seconds: 0 starts the file afresh next time, as when it has been played to its end.
    package func remember(_ seconds: Int, in address: String) async throws {
        let file = StableHash(address).hex
        try await library.write { transaction in
            var positions = try Self.positions(in: transaction)
            if let stamp = positions.first(where: { $0.file == file })?.stamp, transaction.isOvertaken(by: stamp) {
                return
            }
            positions.removeAll { $0.file == file }
            positions.append(Position(file: file, seconds: seconds, stamp: transaction.choiceStamp))
            try transaction.notes.set(.playback, to: Array(positions.suffix(Self.limit)).jsonText())
        }
    }

    /// Adds the positions of a backup, in the files that have not been begun here.
    static func restore(_ earlier: [Position], in transaction: Transaction) throws {
        let own = try positions(in: transaction)
        let added = earlier.filter { position in !own.contains { $0.file == position.file } }
        guard !added.isEmpty else { return }
        try transaction.notes.set(.playback, to: Array((added + own).suffix(limit)).jsonText())
    }

    static func positions(in tables: Tables<some Any>) throws -> [Position] {
        try tables.notes.text(.playback).map { try [Position](json: $0.utf8) } ?? []
    }
}
