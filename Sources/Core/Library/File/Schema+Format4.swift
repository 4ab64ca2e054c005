extension Schema {
    static let format4 = Migration(
        [
            Format4.feedNumbers, Format4.userData, Format4.feeds, Format4.servers, Format4.serverDates, Format4.privacy,
            Format4.services, Format4.undo, Format4.progress, Format4.offline, Format4.replyContext, Format4.takingPart,
        ]
        .joined(separator: "\n"),
        then: Format4.userDataRewrites + Format4.feedRewrites + Format4.serverRewrites + [
            Format4.maskErrors, Format4.removePasswordsFromIDs,
        ],
        handover: Format4.handOverPasswords)

    enum Format4 {}
}
