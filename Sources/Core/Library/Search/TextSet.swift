/// A set of text ids, as bits in blocks that can be stored one by one.
struct TextSet {
    private static let bytesPerBlock = 512
    private static let idsPerBlock = bytesPerBlock * 8

    /// `nil` for a block that has not been touched.
    private var blocks: [[UInt8]?] = []

    static func block(of id: Int) -> Int { id / idsPerBlock }

    /// Setting anything but a whole block sets an empty one.
    subscript(block number: Int) -> [UInt8]? {
        get { number < blocks.count ? blocks[number] : nil }
        set {
            while blocks.count <= number { blocks.append(nil) }
            let isWhole = newValue?.count == Self.bytesPerBlock
            blocks[number] = isWhole ? newValue : [UInt8](repeating: 0, count: Self.bytesPerBlock)
        }
    }

    var touchedBlocks: [Int] { blocks.indices.filter { blocks[$0] != nil } }

    func contains(_ id: Int) -> Bool {
        guard let block = self[block: Self.block(of: id)] else { return false }
        return block[Self.byte(of: id)] & Self.bit(of: id) != 0
    }

    mutating func insert(_ id: Int) {
        let number = Self.block(of: id)
        if self[block: number] == nil { self[block: number] = [] }
        blocks[number]?[Self.byte(of: id)] |= Self.bit(of: id)
    }

    private static func byte(of id: Int) -> Int { id % idsPerBlock / 8 }
    private static func bit(of id: Int) -> UInt8 { 1 << (id % 8) }
}
