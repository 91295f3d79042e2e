import { useEffect, useState } from 'react';
import { api } from '../../api.js';

export function Inbox() {
  const [messages, setMessages] = useState([]);
  useEffect(() => {
    void api('/messages').then(setMessages);
  }, [messages]);
  return <h1>{messages.length} messages</h1>;
}
