import AggKit
import CArchive
import Platform

/// libarchive's functions. The library is opened only for an import, since it brings a dozen others along.
struct LibArchive {
    typealias Call = @convention(c) (OpaquePointer) -> Int32

    let newReader: @convention(c) () -> OpaquePointer?
    let free: Call
    let supportZip: Call
    let supportTar: Call
    let supportRaw: Call
    let appendFilter: @convention(c) (OpaquePointer, Int32) -> Int32
    let openDescriptor: @convention(c) (OpaquePointer, Int32, Int) -> Int32
    let openMemory: @convention(c) (OpaquePointer, UnsafeRawPointer?, Int) -> Int32
    let nextHeader: @convention(c) (OpaquePointer, UnsafeMutablePointer<OpaquePointer?>) -> Int32
    let readData: @convention(c) (OpaquePointer, UnsafeMutableRawPointer?, Int) -> Int
    let format: Call
    let errorText: @convention(c) (OpaquePointer) -> UnsafePointer<CChar>?
    let entryName: @convention(c) (OpaquePointer) -> UnsafePointer<CChar>?
    let entrySize: @convention(c) (OpaquePointer) -> Int64
    let entryType: @convention(c) (OpaquePointer) -> UInt32
    let entryIsEncrypted: Call

    init() throws {
        let missing = AggError(
            .failed, "Archives cannot be opened, because libarchive.so.13 is missing.",
            remedy: "Install the package libarchive13 or your system's equivalent, or unpack the archive yourself.")
        let library = try SharedLibrary("libarchive.so.13", failure: missing)
        newReader = try library.symbol("archive_read_new")
        free = try library.symbol("archive_read_free")
        supportZip = try library.symbol("archive_read_support_format_zip_seekable")
        supportTar = try library.symbol("archive_read_support_format_tar")
        supportRaw = try library.symbol("archive_read_support_format_raw")
        appendFilter = try library.symbol("archive_read_append_filter")
        openDescriptor = try library.symbol("archive_read_open_fd")
        openMemory = try library.symbol("archive_read_open_memory")
        nextHeader = try library.symbol("archive_read_next_header")
        readData = try library.symbol("archive_read_data")
        format = try library.symbol("archive_format")
        errorText = try library.symbol("archive_error_string")
        entryName = try library.symbol("archive_entry_pathname")
        entrySize = try library.symbol("archive_entry_size")
        entryType = try library.symbol("archive_entry_filetype")
        entryIsEncrypted = try library.symbol("archive_entry_is_encrypted")
    }
}
