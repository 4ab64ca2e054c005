/// A set of text ids, as bits in blocks that can be stored one by one.
struct TextSet {
    private static let bytesPerBlock = 512
    private static let idsPerBlock = bytesPerBlock * 8

    /// `nil` for a block that has not been touched.
    private var blocks: [[UInt8]?] = []

    static func block(of id: Int) -> Int { id / idsPerBlock }

    subscript(block number: Int) -> [UInt8]? { number < blocks.count ? blocks[number] : nil }

    /// Gives a block the bits that were stored for it or, if there are none of its size, makes it empty.
    mutating func fill(block number: Int, with stored: [UInt8]?) {
        while blocks.count <= number { blocks.append(nil) }
        let isWhole = stored?.count == Self.bytesPerBlock
        blocks[number] = isWhole ? stored : [UInt8](repeating: 0, count: Self.bytesPerBlock)
    }

    var touchedBlocks: [Int] { blocks.indices.filter { blocks[$0] != nil } }

    func contains(_ id: Int) -> Bool {
        guard let block = self[block: Self.block(of: id)] else { return false }
        return block[Self.byte(of: id)] & Self.bit(of: id) != 0
    }

    mutating func insert(_ id: Int) {
        let number = Self.block(of: id)
        if self[block: number] == nil { fill(block: number, with: nil) }
        blocks[number]?[Self.byte(of: id)] |= Self.bit(of: id)
    }

    private static func byte(of id: Int) -> Int { id % idsPerBlock / 8 }
    private static func bit(of id: Int) -> UInt8 { 1 << (id % 8) }
}
