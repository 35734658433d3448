"""The taught rooms, and the guided teaching of one from a live camera.

`shelf` finds a room's profile, and loads its referee on a background thread. It imports no OpenCV. A `Guide`
is given frames on the camera's thread, and tells the page what to ask of the person: a `TeachingSession`
takes the pictures of the `syllabus` as each scene falls still, and keeps its `draft` on disk. A `Recheck`
tries a profile anew, and `framing` tells a phone whether it has the whole box in view.
"""
