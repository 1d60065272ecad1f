"""A ruling does not wait for the next look at the state."""

import asyncio
import json
import threading

from referee.web.push import push


def test_a_page_is_told_when_the_listeners_are_called():
    listeners, states, sent = set(), iter([{"played": 0}, {"played": 1}, None]), []

    class Page:
        async def accept(self):
            pass

        async def receive(self):
            await asyncio.Future()

        async def send_text(self, news):
            sent.append(json.loads(news))
            threading.Thread(target=next(iter(listeners))).start()

    asyncio.run(asyncio.wait_for(push(Page(), states.__next__, 3600, listeners), 60))
    assert (sent, listeners) == ([{"played": 0}, {"played": 1}], set())
