from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.core.serializers import PageQuery
from topics import actions
from topics.serializers import (
    NewTopicSerializer,
    TopicEditSerializer,
    TopicMergeSerializer,
    TopicSerializer,
)


class Topics(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(TopicSerializer))
    def get(self, request: Request) -> Response:
        """Topics, each with the number of active notes that you can see in it."""
        return self.page(actions.topics_with_counts(self.actor), TopicSerializer)

    @extend_schema(
        request=NewTopicSerializer, responses={200: TopicSerializer, 201: TopicSerializer}
    )
    def post(self, request: Request) -> Response:
        """Open a topic. 200 with the existing one if the name is taken."""
        topic, is_new = actions.add_topic(self.actor, **NewTopicSerializer.read(request.data))
        return Response(TopicSerializer.of(topic), 201 if is_new else 200)


class OneTopic(Endpoint):
    @extend_schema(responses=TopicSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One topic."""
        return Response(TopicSerializer.of(actions.get_topic(self.actor, id)))

    @extend_schema(request=TopicEditSerializer, responses=TopicSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Rename or describe a topic. The former name still leads to it. For admins."""
        topic = actions.edit_topic(self.actor, id, **TopicEditSerializer.read(request.data))
        return Response(TopicSerializer.of(topic))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Delete a topic. Its notes go to the Inbox. For admins."""
        actions.delete_topic(self.actor, id)
        return Response(status=204)


class Merge(Endpoint):
    @extend_schema(request=TopicMergeSerializer, responses=TopicSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Move a topic's notes and names to another topic. For admins."""
        into = TopicMergeSerializer.read(request.data)["into"]
        return Response(TopicSerializer.of(actions.merge_topics(self.actor, id, into_id=into)))
